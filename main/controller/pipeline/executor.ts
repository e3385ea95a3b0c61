import { outsideExecutorOf } from '../../../shared/executors.ts';
import type { Attempt, Outcome } from '../../agent/attempt.ts';
import type { HabitMemory } from '../../agent/habit.ts';
import { runAttempt } from '../../agent/index.ts';
import { AGENTS } from '../../executors/index.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import type { JobRun } from './job-run.ts';
import { behindMaskedRelay, onMaskedView } from './masking.ts';

/** `onCollected` gets edits that may never have been checked. Our own loop checks every edit, and leaves none. */
export type Execute = (attempt: Attempt, onCollected: (overlay: Overlay) => void) => Promise<Outcome>;

/** A profile that is given another model starts afresh. */
function habitMemory({ services: { store }, profile }: JobRun): HabitMemory {
  const key = JSON.stringify([profile.name, profile.backend, profile.model]);
  return {
    load: () => store.setting('habits')?.[key] ?? 0,
    save: (score) => store.set('habits', { ...store.setting('habits'), [key]: score }),
  };
}

/** What runs this job's attempts. An outside agent is installed here, before any attempt's clock starts. */
export async function openExecutor(run: JobRun, snapshot: Snapshot): Promise<Execute> {
  const executor = outsideExecutorOf(run.profile);
  if (!executor) return (attempt) => onMaskedView(attempt, (masked) => runAttempt(masked, habitMemory(run)));
  const { sandboxes, journal } = run.services;
  const [agent, plan] = [AGENTS[executor](), run.job.contract.quarters?.[executor]];
  if (!plan) throw new Error(`Job ${run.id} has no sandbox for ${executor}.`);
  run.step(`Preparing ${agent.recipe.title}`);
  const quarters = await journal.showing('sandbox', (onProgress) =>
    sandboxes.openQuarters(agent, plan, snapshot, onProgress, run.signal),
  );
  run.quarters = quarters;
  const { runOutside } = await import('../../executors/attempt.ts');
  return (attempt, onCollected) => {
    run.emit({ type: 'note', message: `${agent.recipe.title} drives the model, in ${plan.image ?? plan.engine}.` });
    run.step(`Starting ${agent.recipe.title}`);
    return behindMaskedRelay(attempt, (masked) => runOutside({ ...masked, agent, quarters, onCollected }));
  };
}
