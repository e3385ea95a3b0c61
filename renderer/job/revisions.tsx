import type { ReactNode } from 'react';
import type { JobDetail } from '../../shared/api.ts';
import { reveal } from '../../shared/format.ts';
import { isReplaced } from '../../shared/receipt.ts';
import { Scroller } from '../ui/scroller.tsx';
import { JobLink } from './job-link.tsx';

/** The way to the job that this one revises, and to the one that revises it. */
export function Revisions({ detail: { receipt: job, contract } }: { detail: JobDetail }): ReactNode {
  const { revises } = contract;
  const isQuestion = job.lane === 'advisory';
  const isWaiting = job.sent_back && job.review === 'pending' && !isQuestion;
  return (
    <>
      {revises && (
        <div className="revision row small">
          <p className="fixed">
            {isQuestion ? 'Follows' : 'Revises'} <JobLink id={revises.job} />
          </p>
          <details>
            <summary className="truncate">{reveal(revises.note)}</summary>
            <Scroller label="What was sent back" className="muted">
              {reveal(revises.note)}
            </Scroller>
          </details>
        </div>
      )}
      {job.revised_by && (
        <p className="revision small">
          {isQuestion ? 'Followed up in' : isReplaced(job) ? 'Replaced by' : 'Sent back as'}{' '}
          <JobLink id={job.revised_by} />.
          {isWaiting && ' Until a revision is ready you can still accept this one, which stops the revision.'}
        </p>
      )}
    </>
  );
}
