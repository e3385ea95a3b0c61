import { CircleQuestionMark, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evidence } from '../../shared/evidence.ts';
import { plural, reveal } from '../../shared/format.ts';
import { Scroller } from '../ui/scroller.tsx';
import { Prose } from '../ui/text.tsx';

/** What a reviewer must know before the diff: that no test proves it, and every expectation that it changes. */
export function Caveats({ evidence }: { evidence: Evidence }): ReactNode {
  const { unproved, changed_expectations: changed = [] } = evidence;
  if (!unproved && changed.length === 0) return null;
  return (
    <Scroller label="Read first" className="callout warn caveats">
      {unproved ? <CircleQuestionMark /> : <TriangleAlert />}
      <div>
        {changed.length > 0 && (
          <>
            <p className="strong">{plural(changed.length, 'changed expectation')}</p>
            <ul>
              {changed.map((test) => (
                <li key={test}>{reveal(test)}</li>
              ))}
            </ul>
          </>
        )}
        {unproved && (
          <p>
            <span className="strong">Unproved, so read the diff.</span> <Prose text={unproved.message} />
          </p>
        )}
      </div>
    </Scroller>
  );
}
