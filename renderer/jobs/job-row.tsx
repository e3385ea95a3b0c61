import { Square } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { dotted, reveal } from '../../shared/format.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { standingOf } from '../../shared/standing.ts';
import { call } from '../state/bridge.ts';
import { open, useDock } from '../state/dock.ts';
import { ActionButton } from '../ui/button.tsx';
import { Link } from '../ui/link.tsx';
import { lastName } from '../ui/text.tsx';
import { Elapsed } from './figures.tsx';
import { useListState } from './list-state.ts';
import { StandingIcon } from './standing-icon.tsx';
import { formatMoment, tokensText } from './wording.ts';

export const ROW_HEIGHT = 54;

interface Props {
  job: Receipt;
  index: number;
  total: number;
  isTabStop: boolean;
}

export const JobRow = memo(({ job, index, total, isTabStop }: Props): ReactNode => {
  // Only the job that the strip shows has the button, so that its name and its key mean one job.
  const isCurrent = useDock((dock) => dock.status?.running[0]?.id === job.id);
  const { word, detail } = standingOf(job);
  const objective = reveal(job.objective.slice(0, 400));
  const line = reveal(dotted(word, detail, lastName(job.repo)));
  return (
    <li
      className={job.review === 'pending' ? 'job-row needs-you' : 'job-row'}
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
      aria-posinset={index + 1}
      aria-setsize={total}
    >
      <Link
        to={job.id}
        tabIndex={isTabStop ? 0 : -1}
        onFocus={() => useListState.setState({ cursor: job.id })}
        onFollow={() => open({ view: 'job', id: job.id })}
      >
        <StandingIcon job={job} />
        <span className="row">
          <span className="objective truncate grow" title={objective}>
            {objective}
          </span>
          <span className="figure fixed">
            {job.execution === 'running' ? (
              <Elapsed job={job} />
            ) : (
              formatMoment(job.ended_at ?? job.created_at, Date.now())
            )}
          </span>
        </span>
        <span className="row muted small">
          <span className="truncate grow" title={line}>
            {line}
          </span>
          <span className="figure fixed">{job.reason && detail ? null : tokensText(job)}</span>
        </span>
      </Link>
      {isCurrent && (
        <ActionButton action="cancel" look="icon" icon={Square} onPress={() => call('cancel', { id: job.id })} />
      )}
    </li>
  );
});
