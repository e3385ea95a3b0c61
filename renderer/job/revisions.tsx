import type { ReactNode } from 'react';
import type { JobDetail } from '../../shared/api.ts';
import { reveal } from '../../shared/format.ts';
import { isReplaced } from '../../shared/receipt.ts';
import { JobLink } from './job-link.tsx';

/** The way to the job that this one revises, and to the one that revises it. */
export function Revisions({ detail: { receipt: job, contract } }: { detail: JobDetail }): ReactNode {
  const { revises } = contract;
  const isWaiting = job.sent_back && job.review === 'pending';
  return (
    <>
      {revises && (
        <p className="revision small truncate" title={reveal(revises.note)}>
          Revises <JobLink id={revises.job} />: {reveal(revises.note)}
        </p>
      )}
      {job.revised_by && (
        <p className="revision small">
          {isReplaced(job) ? 'Replaced by' : 'Sent back as'} <JobLink id={job.revised_by} />.
          {isWaiting && ' Until a revision is ready you can still accept this one, which stops the revision.'}
        </p>
      )}
    </>
  );
}
