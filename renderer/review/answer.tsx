import type { ReactNode } from 'react';
import type { JobDetail } from '../../shared/api.ts';
import { reveal } from '../../shared/format.ts';
import { isAccepted } from '../../shared/receipt.ts';
import { useQuery } from '../state/use-query.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { DecisionBar } from './decision-bar.tsx';
import { NoteField } from './note-field.tsx';

/** An answer, after the exchanges that it follows. */
export function AnswerReview({ detail, answer }: { detail: JobDetail; answer: string }): ReactNode {
  const { receipt: job, contract } = detail;
  const earlier = useQuery('earlierAnswers', { id: job.id }).data ?? [];
  return (
    <>
      <Scroller label="Answer" className="page answer">
        {earlier.map((exchange, index) => (
          <details key={index}>
            <summary className="muted">{reveal(exchange.question)}</summary>
            <Markdown text={exchange.answer} name={`answer ${index + 1}`} />
          </details>
        ))}
        {contract.revises && <p className="question strong">{reveal(contract.revises.note)}</p>}
        <div className="row">
          <p className="grow muted small">The model's own words. No check has run on them.</p>
          <CopyButton label="Copy the answer" text={answer} />
        </div>
        <Markdown text={answer} name="the answer" />
      </Scroller>
      {job.candidate && <DecisionBar job={job} shownHash={job.candidate.hash} />}
      {isAccepted(job) && (
        <div className="footer">
          <NoteField job={job} />
        </div>
      )}
    </>
  );
}
