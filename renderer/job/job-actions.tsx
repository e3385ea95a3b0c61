import { Pencil, RotateCw, Square, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Fault } from '../../shared/fault.ts';
import { reveal } from '../../shared/format.ts';
import { hasEnded, isTurnedDown, type Receipt } from '../../shared/receipt.ts';
import { writtenText } from '../../shared/timeline.ts';
import { ModelSelect } from '../models/model-select.tsx';
import { editTask } from '../new-task/draft.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { open, useDock } from '../state/dock.ts';
import { ActionButton, Button } from '../ui/button.tsx';
import { Problem } from '../ui/problem.tsx';
import { lastName } from '../ui/text.tsx';
import { retry } from './retry.ts';
import { writeFiles } from './write-files.tsx';

/** What can be done with a job, apart from deciding on it. */
export function JobActions({ job }: { job: Receipt }): ReactNode {
  const { id } = job;
  if (!hasEnded(job)) {
    return (
      <div className="footer">
        <ActionButton action="cancel" icon={Square} onPress={() => call('cancel', { id })} />
      </div>
    );
  }
  if (job.review === 'pending' || job.lane === 'handoff') return null;
  if (job.review === 'accepted' || job.review === 'repaired') return <Integration job={job} />;
  return <Retry job={job} />;
}

/** Undo and Apply stand at the left, away from where the pointer has just accepted. */
function Integration({ job }: { job: Receipt }): ReactNode {
  const repo = lastName(job.repo);
  const written = job.written && `${writtenText(job.written, repo)}.`;
  const sentence = {
    none: `Accepted. Nothing in ${repo} has changed yet.`,
    applied: written ?? `The change was written to ${repo}.`,
    undone: written ?? `The change was taken out of ${repo}.`,
    conflict: `Nothing in ${repo} was changed.`,
  }[job.integration];

  return (
    <>
      {job.integration === 'conflict' && job.reason && (
        <div className="conflict">
          <Problem reason={job.reason} />
        </div>
      )}
      <div className="footer">
        {job.integration === 'applied' && (
          <ActionButton action="undo" icon={Undo2} onPress={() => writeFiles('undo', job)} />
        )}
        {job.answer === null && <ActionButton action="apply" onPress={() => writeFiles('apply', job)} />}
        {job.integration === 'conflict' && <ActionButton action="retry" icon={RotateCw} onPress={() => retry(job)} />}
        <p className="grow truncate muted" title={reveal(job.repo)}>
          {job.answer === null ? reveal(sentence) : 'The answer is accepted.'}
        </p>
        <NextToReview />
      </div>
    </>
  );
}

function Retry({ job }: { job: Receipt }): ReactNode {
  const [model, setModel] = useState<string>();
  async function reopen(): Promise<void> {
    const [result] = await call('review', { decisions: [{ id: job.id, decision: 'reopen' }], by: BY_DOCK });
    if (result?.error) throw Fault.from(result.error);
  }
  return (
    <div className="footer">
      <ActionButton action="retry" icon={RotateCw} onPress={() => retry(job, { model })} />
      <ActionButton action="edit" look="icon" icon={Pencil} onPress={() => editTask(job.id)} />
      {isTurnedDown(job) && <ActionButton action="reopen" icon={Undo2} onPress={reopen} />}
      {job.reason?.code === 'not-qualified' && (
        <Button label="Approve" onPress={() => call('approve', { id: job.id })} />
      )}
      <div className="retry-model">
        <ModelSelect label="Model for the next try" unset="With the usual model" value={model} onChange={setModel} />
      </div>
      {job.review === 'rejected' && <NextToReview />}
    </div>
  );
}

/** The dock never moves on by itself: a key meant for one candidate must not meet the next. */
function NextToReview(): ReactNode {
  const waiting = useDock((dock) => dock.status?.awaiting_review);
  async function openNext(): Promise<void> {
    const [next] = (await call('jobs', { filter: 'review', limit: 1 })).jobs;
    open(next ? { view: 'job', id: next.id } : { view: 'jobs' });
  }
  return waiting ? (
    <ActionButton action="nextJob" look="primary" onPress={openNext} />
  ) : (
    <Button decisive label="Done" onPress={() => open({ view: 'jobs' })} />
  );
}
