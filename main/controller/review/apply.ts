import type { Change } from '../../../shared/candidate.ts';
import { onConflict, type Reason, refuse } from '../../../shared/fault.ts';
import { headText, isSameBranch } from '../../../shared/head.ts';
import { isAccepted, isPerson } from '../../../shared/receipt.ts';
import { readConfig } from '../../config/settings.ts';
import { explain } from '../../job/ending.ts';
import type { Services } from '../../job/services.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import type { Turns } from '../../platform/turns.ts';
import type { Job } from '../../store/job-store.ts';
import { lacking, recordWrite, reversed, treeNow, write } from './files.ts';
import { type Caller, placeDoubt, placeOf } from './place.ts';
import { proveAgain } from './prove.ts';
import { requireNoRejectedTwin, requireNotSentBack } from './rejection.ts';
import { requireApplicable } from './rules.ts';

/** What one call asks to have applied. */
interface Request extends Caller {
  /** Those that are to be written wherever the checkout now is. */
  anyway: ReadonlySet<string>;
  fail(id: string, error: unknown): void;
  signal: AbortSignal;
}

/** One job's part of a landing. */
interface Step {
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
  { receipt, contract }: Job,
  tree: Snapshot,
  steps: Step[],
): Promise<void> {
  for (const id of contract.builds_on) {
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

/** Decisions do not wait for an apply, so one may have come while the checks ran. */
function requireStillAccepted({ store }: Services, steps: Step[]): void {
  for (const { receipt: was } of steps.map(({ job }) => job)) {
    const now = store.jobs.receipt(was.id);
    if (!isAccepted(now) || now.candidate?.hash !== was.candidate?.hash)
      refuse(
        'decided-meanwhile',
        `Job ${now.id} was ${now.review} while it was being applied.`,
        'Nothing was changed.',
      );
  }
}

/** Applies jobs that share a repository and a sandbox, parents first. A job that does not merge is left out. */
async function land(services: Services, jobs: Job[], request: Request): Promise<void> {
  const { repos, store } = services;
  const { by, anyway, fail, signal } = request;
  const { contract } = jobs[0] as Job;
  const place = await placeOf(services, contract.repo, request);
  const now = await treeNow(services, contract);
  const steps: Step[] = [];
  for (const job of jobs) {
    const { receipt } = job;
    const tree = steps.at(-1)?.tree ?? now;
    try {
      const unmeant = !anyway.has(receipt.id) && placeDoubt(receipt, [receipt.head, receipt.written?.head], place, by);
      if (unmeant) throw unmeant;
      await requireParents(services, job, tree, steps);
      steps.push(await stepOf(services, job, tree));
    } catch (error) {
      fail(receipt.id, error);
    }
  }
  if (steps.length === 0) return;

  const overlay = new Map(steps.flatMap(({ merged }) => [...merged]));
  if (!steps.every(({ proven }) => proven)) {
    const checked = steps.map(({ job }) => job);
    await proveAgain(services, checked, now, overlay, signal).finally(() => requireStillAccepted(services, steps));
    const head = await repos.head(now.root);
    if (!isSameBranch(head, place.head) || head.operation !== place.head.operation) {
      const cause = `While the checks ran, ${now.root} came to be ${headText(head)}.`;
      refuse('moved-meanwhile', cause, 'Nothing was changed. Apply again.');
    }
  }
  await write(services, now.root, (await repos.freeze(now, overlay)).changes, () => {
    requireStillAccepted(services, steps);
    for (const { job, applied, files } of steps) {
      store.jobs.keep(job.receipt.id, { applied });
      recordWrite(services, job.receipt.id, 'applied', by, { head: place.head, files });
    }
  });
}

async function applyInRepository(services: Services, ids: string[], request: Request): Promise<void> {
  const { by, fail } = request;
  const jobs: Job[] = [];
  for (const id of ids) {
    try {
      const job = services.store.jobs.get(id);
      const { receipt, work } = job;
      requireApplicable(job, by, (await readConfig(services.home)).review.apply);
      requireNotSentBack(receipt, by);
      const acceptor = receipt.decision?.by ?? by;
      if (!isPerson(acceptor)) await requireNoRejectedTwin(services, receipt, work.candidate, by);
      jobs.push(job);
    } catch (error) {
      fail(id, error);
    }
  }
  jobs.sort((a, b) => a.contract.builds_on.length - b.contract.builds_on.length);
  for (const group of Map.groupBy(jobs, ({ contract }) => JSON.stringify(contract.sandbox)).values()) {
    await land(services, group, request).catch((error: unknown) => {
      for (const { receipt } of group) fail(receipt.id, error);
    });
  }
}

/**
 * Gives the files what they lack of these accepted jobs, and returns why each that was not applied was not. `writes`
 * has a turn for each repository, so that each apply or undo there sees the last one's whole effect.
 */
export async function applyJobs(
  services: Services,
  writes: Turns,
  asked: { id: string; anyway?: boolean }[],
  { by, from }: Caller,
  signal: AbortSignal,
): Promise<Map<string, Reason>> {
  const { store, journal } = services;
  const errors = new Map<string, Reason>();
  const fail = (id: string, error: unknown): void => {
    if (errors.has(id)) return;
    const reason = explain(error);
    errors.set(id, reason);
    // A job that is applied stays so, or it could no longer be undone.
    if (reason.code !== 'conflict' || store.jobs.receipt(id).integration === 'applied') return;
    journal.move(id, { type: 'conflict', reason }, { type: 'integrated', integration: 'conflict', by, reason });
  };

  const anyway = new Set(asked.flatMap((job) => (job.anyway ? job.id : [])));
  const byRepository = Map.groupBy(new Set(asked.map(({ id }) => id)), (id) => store.jobs.receipt(id).repo);
  await Promise.all(
    [...byRepository].map(([repo, ids]) =>
      writes.take(() => applyInRepository(services, ids, { by, from, anyway, fail, signal }), repo),
    ),
  );
  return errors;
}
