// What one job's apply would do to the files, worked out before any is written.
import type { Change } from '../../../shared/candidate.ts';
import { onConflict, reasonOf, refuse } from '../../../shared/fault.ts';
import type { Services } from '../../job/services.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import type { Job } from '../../store/job-store.ts';
import { lacking, reversed } from './files.ts';

/** One job's part of a landing. */
export interface Step {
  job: Job;
  merged: Overlay;
  /** The tree with it. */
  tree: Snapshot;
  /** How many files it changes: none, if they have its change already. */
  files: number;
  /** What an undo takes out. */
  applied: Change[];
  /** It changes nothing, or was verified on this very tree. */
  proven: boolean;
}

/** A parent counts while its change is in the files, even if it has been edited there since. */
async function requireParents(
  services: Services,
  { receipt }: Job,
  parents: string[],
  tree: Snapshot,
  steps: Step[],
): Promise<void> {
  for (const id of parents) {
    const { receipt: parent, work } = services.store.jobs.get(id);
    if (parent.lane === 'advisory' || steps.some(({ job }) => job.receipt.id === id)) continue;
    const isIn =
      parent.integration === 'applied' &&
      (await lacking(services, work.candidate?.changes ?? [], tree).catch(onConflict([]))).length === 0;
    if (!isIn)
      refuse(
        'parent-not-applied',
        `Job ${receipt.id} builds on ${id}, which is not in your files.`,
        `Accept and apply that first: understudy accept ${id} --hash HASH --apply`,
      );
  }
}

/** Where only a part of an earlier apply was lost, an undo takes out the part that stayed as well. */
async function undoable({ repos }: Services, { work }: Job, before: Snapshot, merged: Overlay): Promise<Change[]> {
  const stayed: Overlay = await repos.merge(reversed(work.applied), before).catch(onConflict(new Map()));
  const after = await repos.derive(before, merged);
  const without = await repos.derive(before, stayed);
  return after.changesSince(without.id) ?? [];
}

async function stepOf(services: Services, job: Job, before: Snapshot): Promise<Step> {
  const { repos, store } = services;
  const { receipt, work } = job;
  const merged: Overlay = await repos.merge(work.candidate?.changes ?? [], before).catch((error: unknown) => {
    // An applied child may have rewritten the very lines of its parent.
    const isBuiltOn = store.jobs
      .descendantIds(receipt.id)
      .some((id) => store.jobs.receipt(id).integration === 'applied');
    if (!isBuiltOn) throw error;
    return onConflict(new Map())(error);
  });
  const { changes } = await repos.freeze(before, merged);
  const step = { job, merged, tree: await repos.derive(before, merged), files: changes.length };
  if (changes.length === 0) return { ...step, applied: work.applied ?? [], proven: true };
  const applied = receipt.integration === 'applied' ? await undoable(services, job, before, merged) : changes;
  return { ...step, applied, proven: before.id === work.base };
}

/** The siblings that a job was redone on top of are needed only if it does not merge without them. */
export async function nextStep(services: Services, job: Job, tree: Snapshot, steps: Step[]): Promise<Step> {
  await requireParents(services, job, job.contract.builds_on, tree, steps);
  return stepOf(services, job, tree).catch(async (error: unknown) => {
    const siblings = (job.receipt.on_top_of ?? []).filter((id) => services.store.jobs.has(id));
    if (reasonOf(error).code === 'conflict') await requireParents(services, job, siblings, tree, steps);
    throw error;
  });
}
