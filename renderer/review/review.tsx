import './review.css';
import './diff.css';
import type { ReactNode } from 'react';
import type { JobDetail } from '../../shared/api.ts';
import { reveal } from '../../shared/format.ts';
import { useQuery } from '../state/use-query.ts';
import { Problem } from '../ui/problem.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { Caveats } from './caveats.tsx';
import { Changes } from './changes.tsx';
import { DecisionBar } from './decision-bar.tsx';

/** A candidate and, beneath it, the decision on that very candidate. */
export function Review({ detail }: { detail: JobDetail }): ReactNode {
  const job = detail.receipt;
  if (job.answer === null) return <PatchReview detail={detail} />;
  return (
    <>
      <Scroller label="Answer" className="page answer">
        <p className="muted small">The model's own words. No check has run on them.</p>
        <p>{reveal(job.answer)}</p>
      </Scroller>
      {job.candidate && <DecisionBar job={job} shownHash={job.candidate.hash} />}
    </>
  );
}

function PatchReview({ detail }: { detail: JobDetail }): ReactNode {
  const { data: diff, problem } = useQuery('diff', { id: detail.receipt.id });
  if (!diff) return <div className="page grow">{problem && <Problem reason={problem} />}</div>;
  return (
    <>
      {detail.evidence && <Caveats evidence={detail.evidence} />}
      <Changes files={diff.files} detail={detail} />
      {diff.hash && <DecisionBar job={detail.receipt} shownHash={diff.hash} />}
    </>
  );
}
