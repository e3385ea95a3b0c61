import { answerQuestion } from '../agent/index.ts';
import { sha256 } from '../platform/hash.ts';
import { mayClimb } from '../strategies/ladder.ts';
import { MaskedView } from '../strategies/masked-view.ts';
import { maskedModel } from '../strategies/masking.ts';
import type { Ending } from './ending.ts';
import { Meter } from './meter.ts';
import type { RunningJob } from './running-job.ts';
import { LOADING } from './session.ts';
import { baseOf } from './workbench.ts';

/** The advisory lane: an answer in text, with no sandbox and no edits. */
export async function advise(run: RunningJob): Promise<Ending> {
  const { services, job, session, emit } = run;
  await session.admit();
  run.step(LOADING);
  const { snapshot, masker } = await MaskedView.of(await baseOf(services, job));
  await session.load();

  const outcome = await run.attempt<{ done: true; answer: string }>(async (budget, signal) => {
    const model = maskedModel(new Meter(run, budget, signal), masker);
    return { done: true, answer: await answerQuestion({ task: job.contract.task, snapshot, model, emit }) };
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
