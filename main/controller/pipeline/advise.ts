import { answerQuestion } from '../../agent/index.ts';
import { sha256 } from '../../platform/hash.ts';
import type { JobRun } from './job-run.ts';
import { MaskedView } from './masked-view.ts';
import { maskedModel } from './masking.ts';
import { Meter } from './meter.ts';
import { baseOf } from './workbench.ts';

/** The advisory lane: an answer in text, with no sandbox and no edits. */
export async function advise(run: JobRun): Promise<null> {
  const { services, job, emit } = run;
  run.step('Loading the model');
  const { snapshot, masker } = await MaskedView.of(await baseOf(services, job));
  await run.load();
  const answer = await run.attempt(
    (signal) =>
      answerQuestion({ task: job.contract.task, snapshot, model: maskedModel(new Meter(run, signal), masker), emit }),
    () => null,
  );
  run.result = { receipt: { answer, candidate: { hash: sha256(answer), files: [] } }, work: {} };
  return null;
}
