import type { Params } from '../../shared/api.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { withModel } from '../models/with-model.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { askShell, open, useDock } from '../state/dock.ts';

export async function finishFirstRun(): Promise<void> {
  if (useDock.getState().shell?.firstRun) await askShell({ type: 'finish-first-run' });
}

/** Submits tasks and opens their job or batch. `onSubmitted` may come much later, after a model's download. */
export function submitTasks(
  { tasks, ...submission }: Pick<Params<'submit'>, 'repo' | 'title'> & { tasks: object[] },
  override?: string,
  onSubmitted?: (first: Receipt) => void,
): Promise<void> {
  return withModel(override, async (model) => {
    const named = tasks.map((task) => ({ ...task, ...(model && { model }) }));
    const [job] = await call('submit', { ...submission, tasks: named, by: BY_DOCK });
    if (!job) return;
    onSubmitted?.(job);
    open(job.batch ? { view: 'batch', id: job.batch.id } : { view: 'job', id: job.id });
    await finishFirstRun();
  });
}
