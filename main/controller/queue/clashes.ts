// Whether the results of a batch go together: each merges, and the checks of each hold with the others in place.
import type { Emit } from '../../../shared/events.ts';
import { reasonOf } from '../../../shared/fault.ts';
import { hasEnded } from '../../../shared/receipt.ts';
import type { RunningJob } from '../../job/running-job.ts';
import { baseOf } from '../../job/workbench.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import type { Job } from '../../store/job-store.ts';
import { proveAgain } from '../review/prove.ts';
import { layOn, stackUnder } from './stack.ts';

export interface Clash {
  in: 'lines' | 'checks';
  message: string;
}

function checksOf({ contract: { task } }: Job): string {
  return JSON.stringify([task.checks, task.held_out]);
}

function clashIn(where: Clash['in'], error: unknown): Clash {
  const { code, message } = reasonOf(error);
  if (code !== 'conflict') throw error;
  return { in: where, message };
}

function prove(run: RunningJob, jobs: Job[], tree: Snapshot, overlay: Overlay, emit: Emit): Promise<Clash | null> {
  return proveAgain(run.services, jobs, tree, overlay, run.signal, emit).then(
    () => null,
    (error: unknown) => clashIn('checks', error),
  );
}

/** `job` is the running one, with the work that it is about to end with. */
export async function clashOf(run: RunningJob, job: Job): Promise<Clash | null> {
  const { repos } = run.services;
  const { tree, siblings } = await stackUnder(run.services, job);
  if (siblings.length === 0 || tree.id === job.work.base) return null;
  const merged = await repos
    .merge(job.work.candidate?.changes ?? [], tree)
    .catch((error: unknown) => clashIn('lines', error));
  if ('in' in merged) return merged;
  if ((await repos.freeze(tree, merged)).changes.length === 0) return null;
  run.step('Checking it with its siblings');
  run.emit({ type: 'note', message: 'The checks run once more, with the changes of its siblings.' });
  // Siblings with the same checks cost no further run, and what they have mended must stay so.
  const alike = siblings.filter((sibling) => checksOf(sibling) === checksOf(job));
  return prove(run, [job, ...alike], tree, merged, run.emit);
}

/**
 * A job may break what only an earlier sibling's checks cover. To run all checks for each job would cost the square of
 * their number, so the last to end runs each once, on the whole batch. This returns the siblings whose checks fail there,
 * of those that nobody has decided on or built on. None has been redone before, so this cannot go round.
 */
export async function brokenSiblings(run: RunningJob, job: Job, hasResult: boolean): Promise<Map<string, Clash>> {
  const { services, id } = run;
  const { store, repos } = services;
  const broken = new Map<string, Clash>();
  if (store.jobs.inBatch(job.receipt.batch?.id ?? '').some((other) => other.id !== id && !hasEnded(other)))
    return broken;
  const stack = await stackUnder(services, job);
  const tree = (hasResult && (await layOn(services, stack.tree, job.work.candidate))) || stack.tree;
  const covered = checksOf((hasResult ? job : stack.siblings.at(-1)) ?? job);
  const groups = Map.groupBy(
    stack.siblings.filter((sibling) => checksOf(sibling) !== covered),
    checksOf,
  );
  if (groups.size === 0) return broken;

  run.step('Checking the whole batch');
  const base = await baseOf(services, { ...job, work: {} });
  const whole = await repos.merge(tree.changesSince(base.id) ?? [], base);
  const mayBeRedone = ({ receipt }: Job): boolean => {
    const { receipt: now, work } = store.jobs.get(receipt.id);
    return now.review === 'pending' && !now.sent_back && !work.redo && store.jobs.descendantIds(now.id).length === 0;
  };
  for (const group of groups.values()) {
    const sibling = group.findLast(mayBeRedone);
    const clash = sibling && (await prove(run, group, base, whole, () => {}));
    if (clash) broken.set(sibling.receipt.id, clash);
  }
  return new Map([...broken].filter(([other]) => mayBeRedone(store.jobs.get(other))));
}
