import type { Contract } from '../../shared/contract.ts';
import type { Exchange } from '../../shared/reviewing.ts';
import { answerQuestion } from '../agent/index.ts';
import { sha256 } from '../platform/hash.ts';
import type { JobStore } from '../store/job-store.ts';
import { mayClimb } from '../strategies/ladder.ts';
import { MaskedView } from '../strategies/masked-view.ts';
import { maskedModel } from '../strategies/masking.ts';
import type { Ending } from './ending.ts';
import { Meter } from './meter.ts';
import type { RunningJob } from './running-job.ts';
import { LOADING } from './session.ts';
import { baseOf } from './workbench.ts';

/** What was asked and answered before a follow-up question, the first exchange first. */
export function exchangesBefore(jobs: JobStore, { revises }: Contract): Exchange[] {
  if (!revises) return [];
  const { contract, receipt } = jobs.get(revises.job);
  const question = contract.revises?.note ?? contract.task.objective;
  return [...exchangesBefore(jobs, contract), { question, answer: receipt.answer ?? '' }];
}

/** The question, after all that it follows. */
function questionOf(jobs: JobStore, contract: Contract): string {
  const earlier = exchangesBefore(jobs, contract).map(
    ({ question, answer }) => `${question}\n\nYour answer: ${answer}\n\nFollow-up question: `,
  );
  return earlier.join('') + (contract.revises?.note ?? contract.task.objective);
}

/** The advisory lane: an answer in text, with no sandbox and no edits. */
export async function advise(run: RunningJob): Promise<Ending> {
  const { services, job, session, emit } = run;
  await session.admit();
  run.step(LOADING);
  const { snapshot, masker } = await MaskedView.of(await baseOf(services, job));
  await session.load();

  const task = { ...job.contract.task, objective: questionOf(services.store.jobs, job.contract) };
  const outcome = await run.attempt<{ done: true; answer: string }>(async (budget, signal) => {
    const model = maskedModel(new Meter(run, budget, signal), masker);
    return { done: true, answer: await answerQuestion({ task, snapshot, model, emit }) };
  });
  if (!outcome.done) {
    const ending = run.cutShort(outcome.reason);
    return { ...ending, successor: mayClimb(ending.reason) ? run.successor : undefined };
  }
  const { answer } = outcome;
  const shown = {
    answer,
    candidate: { hash: sha256(answer), files: [] },
    verification: 'not_run' as const,
    evidence: null,
  };
  return { execution: 'finished', reason: null, result: { shown, work: {} } };
}
