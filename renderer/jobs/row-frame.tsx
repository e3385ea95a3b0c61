import { Square } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { inDock } from '../../shared/dock-words.ts';
import { reveal } from '../../shared/format.ts';
import { ACTIONS } from '../keys/actions.ts';
import { call } from '../state/bridge.ts';
import { open, useDock } from '../state/dock.ts';
import { Button } from '../ui/button.tsx';
import { Link } from '../ui/link.tsx';
import { useFocusedRow } from './list-state.ts';

export const ROW_HEIGHT = 54;

/** Where a row stands in its list. `id` is its job's or its batch's. */
export interface Place {
  id: string;
  index: number;
  total: number;
  isTabStop: boolean;
}

interface Props extends Place {
  opens: 'job' | 'batch';
  needsUser: boolean;
  icon: ReactNode;
  title: string;
  /** At the right of the title. */
  figure: ReactNode;
  line: string;
  /** At the right of the line. */
  aside?: ReactNode;
  /** The job that its Cancel button stops. */
  cancels?: string;
  /** Stands before the icon. Space presses it, if it is a checkbox. */
  tick?: ReactNode;
  children?: ReactNode;
}

function tickOnSpace(event: KeyboardEvent): void {
  if (event.key !== ' ') return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.parentElement?.querySelector('input')?.click();
}

/** What the rows of jobs and of batches share: two lines that open something, and a way to cancel. */
export function RowFrame(props: Props): ReactNode {
  const { id, index, cancels } = props;
  const [title, line] = [reveal(props.title.slice(0, 400)), reveal(inDock(props.line))];
  return (
    <li
      className={props.needsUser ? 'job-row needs-you' : 'job-row'}
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
      aria-posinset={index + 1}
      aria-setsize={props.total}
      data-row={id}
    >
      {props.tick}
      <Link
        to={id}
        tabIndex={props.isTabStop ? 0 : -1}
        onKeyDown={props.tick ? tickOnSpace : undefined}
        onFollow={() => open({ view: props.opens, id })}
      >
        {props.icon}
        <span className="row">
          <span className="objective truncate grow" title={title}>
            {title}
          </span>
          <span className="figure fixed">{props.figure}</span>
        </span>
        <span className="row muted small">
          <span className="truncate grow" title={line}>
            {line}
          </span>
          <span className="figure fixed">{props.aside}</span>
        </span>
      </Link>
      {cancels && <Cancel job={cancels} row={id} isTabStop={props.isTabStop} />}
      {props.children}
    </li>
  );
}

/** The name `Cancel job` means the job that the strip shows. So does the key, unless a row has the focus. */
function Cancel({ job, row, isTabStop }: { job: string; row: string; isTabStop: boolean }): ReactNode {
  const isCurrent = useDock((dock) => dock.status?.running[0]?.id === job);
  const hasKey = useFocusedRow(({ id }) => (id === null ? isCurrent : id === row));
  return (
    <Button
      decisive
      look="icon"
      icon={Square}
      label={isCurrent ? ACTIONS.cancel.label : `Cancel ${job}`}
      chord={hasKey ? ACTIONS.cancel.key : undefined}
      tabIndex={isTabStop ? 0 : -1}
      onPress={() => call('cancel', { id: job })}
    />
  );
}
