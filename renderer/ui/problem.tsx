import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Reason } from '../../shared/fault.ts';
import { Prose } from './text.tsx';

interface Props {
  reason: Reason;
  /** Nothing went wrong, but the reader has something to do. */
  calm?: boolean;
  footnote?: string;
  children?: ReactNode;
}

/** A cause and its remedy. */
export function Problem({ reason, calm, footnote, children }: Props): ReactNode {
  return (
    <div className={calm ? 'callout' : 'callout bad'} role={calm ? 'note' : 'alert'}>
      {calm ? <Info /> : <CircleAlert />}
      <div>
        <p className="strong">
          <Prose text={reason.message} />
        </p>
        <p>
          <Prose text={reason.remedy} />
        </p>
        {footnote && <p className="muted small">{footnote}</p>}
      </div>
      {children}
    </div>
  );
}
