import { withModel } from '../models/with-model.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { askShell, open, useDock } from '../state/dock.ts';

export async function finishFirstRun(): Promise<void> {
  if (useDock.getState().shell?.firstRun) await askShell({ type: 'finish-first-run' });
}

/** Submits one task and opens its job. `onSubmitted` may come much later, after a model's download. */
export function submitTask(repo: string, task: object, override?: string, onSubmitted?: () => void): Promise<void> {
  return withModel(override, async (model) => {
    const [job] = await call('submit', { repo, tasks: [{ ...task, ...(model && { model }) }], by: BY_DOCK });
    onSubmitted?.();
    if (job) open({ view: 'job', id: job.id });
    await finishFirstRun();
  });
}
