import { memo, type ReactNode } from 'react';
import { dotted } from '../../shared/format.ts';
import { needsUser, stageOf } from '../../shared/listing.ts';
import { hasEnded, type Receipt } from '../../shared/receipt.ts';
import { standingOf } from '../../shared/standing.ts';
import { lastName } from '../ui/text.tsx';
import { Elapsed } from './figures.tsx';
import { type Place, RowFrame } from './row-frame.tsx';
import { StandingIcon } from './standing-icon.tsx';
import { formatMoment, tokensText } from './wording.ts';

interface Props extends Place {
  job: Receipt;
  /** In a batch, the checkbox. Such a row shows what is decided on, its evidence and hash, and not its repository. */
  tick?: ReactNode;
}

export const JobRow = memo(({ job, tick, ...place }: Props): ReactNode => {
  const { word, detail } = standingOf(job);
  const why = job.execution === 'queued' && job.step === null && 'waits its turn';
  const hash = hasEnded(job) && job.candidate && <code>{job.candidate.hash.slice(0, 8)}</code>;
  return (
    <RowFrame
      {...place}
      opens="job"
      needsUser={needsUser(stageOf(job))}
      tick={tick}
      icon={<StandingIcon job={job} />}
      title={job.objective}
      figure={
        job.execution === 'running' ? <Elapsed job={job} /> : formatMoment(job.ended_at ?? job.created_at, Date.now())
      }
      line={dotted(word, why, detail, tick ? job.evidence : lastName(job.repo))}
      aside={tick ? hash : !(job.reason && detail) && tokensText(job)}
      cancels={hasEnded(job) ? undefined : job.id}
    />
  );
});
