import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Change } from '../../../shared/candidate.ts';
import type { Contract } from '../../../shared/contract.ts';
import { Fault, type Reason, reasonOf, refuse } from '../../../shared/fault.ts';
import type { Actor, Receipt } from '../../../shared/receipt.ts';
import { readConfig } from '../../config/settings.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import type { Job } from '../../store/job-store.ts';
import { BASELINE_SECONDS, recheck } from '../../verify/index.ts';
import { openSandbox } from '../pipeline/workbench.ts';
import type { Services } from '../services.ts';
import { requireApplicable } from './rules.ts';

/** One job's part of a landing. */
interface Step {
  job: Job;
  changes: Change[];
  /** The job was verified on this very tree. */
  proven: boolean;
}

function treeNow({ repos }: Services, { repo, sandbox }: Contract): Promise<Snapshot> {
  if (!existsSync(repo))
    refuse(
      'repository-gone',
      `The job's repository is no longer at ${repo}.`,
      'Move it back, or apply the patch that `understudy diff` prints.',
    );
  return repos.snapshot(repo, { includeIgnored: sandbox?.environment.include_ignored ?? [] });
}

/** The user's files and the store change together or not at all, also across a crash. */
function write(
  { repos, store, journal }: Services,
  root: string,
  changes: Change[],
  record: () => void,
): Promise<void> {
  const key = randomUUID();
  return repos.write(root, changes, key, () =>
    journal.commit(() => {
      store.set('last_write', key);
      record();
    }),
  );
}

/** Runs the jobs' checks, once for them all, on the tree that applying would leave. */
async function proveAgain(
  services: Services,
  jobs: Job[],
  snapshot: Snapshot,
  overlay: Overlay,
  signal: AbortSignal,
): Promise<void> {
  const plan = jobs[0]?.contract.sandbox;
  if (!plan) return;
  const tasks = jobs.map(({ contract }) => contract.task);
  const commands = tasks.flatMap((task) => [...task.checks, ...(task.held_out?.checks ?? [])]);
  const sandbox = await openSandbox(services, plan, snapshot, signal);
  const reason = await recheck(
    {
      checks: [...new Map(commands.map((argv) => [JSON.stringify(argv), argv])).values()],
      fixed: jobs.flatMap(({ work }) => work.evidence?.fixed ?? []),
      snapshot,
      overlay,
      sandbox,
      timeoutMs: Math.max(...tasks.map(({ limits }) => limits.check_seconds ?? BASELINE_SECONDS)) * 1000,
      emit: (event) => {
        for (const { receipt } of jobs) services.journal.log(receipt.id, event);
      },
    },
    signal,
  ).finally(() => sandbox.close());
  if (reason) throw Fault.from({ ...reason, code: 'conflict', blame: 'user' });
}

/** Applies jobs that share a repository and a sandbox, parents first. A job that does not merge is left out. */
async function land(
  services: Services,
  jobs: Job[],
  by: Actor,
  fail: (id: string, error: unknown) => void,
  signal: AbortSignal,
): Promise<void> {
  const { repos, store, journal } = services;
  const steps: Step[] = [];
  const isIn = (id: string): boolean => {
    const { integration, lane } = store.jobs.receipt(id);
    return integration === 'applied' || lane === 'advisory' || steps.some(({ job }) => job.receipt.id === id);
  };

  const now = await treeNow(services, (jobs[0] as Job).contract);
  let [tree, overlay]: [Snapshot, Overlay] = [now, new Map()];
  for (const job of jobs) {
    try {
      const missing = job.contract.builds_on.find((id) => !isIn(id));
      if (missing)
        refuse(
          'parent-not-applied',
          `Job ${job.receipt.id} builds on ${missing}, which is not applied.`,
          'Apply that first.',
        );
      const merged = await repos.merge(job.work.candidate?.changes ?? [], tree);
      steps.push({ job, changes: (await repos.freeze(tree, merged)).changes, proven: tree.id === job.work.base });
      [tree, overlay] = [await repos.derive(tree, merged), new Map([...overlay, ...merged])];
    } catch (error) {
      fail(job.receipt.id, error);
    }
  }
  if (steps.length === 0) return;

  if (!steps.every(({ proven }) => proven))
    await proveAgain(
      services,
      steps.map(({ job }) => job),
      now,
      overlay,
      signal,
    );
  await write(services, now.root, (await repos.freeze(now, overlay)).changes, () => {
    for (const { job, changes } of steps) {
      store.jobs.keep(job.receipt.id, { applied: changes });
      journal.record(
        job.receipt.id,
        { integration: 'applied', reason: null },
        { type: 'integrated', integration: 'applied', by, reason: null },
      );
    }
  });
}

/** Applies accepted jobs, and returns why each that was not applied was not. One that already is stays as it is. */
export async function applyJobs(
  services: Services,
  ids: string[],
  by: Actor,
  signal: AbortSignal,
): Promise<Map<string, Reason>> {
  const { store, journal, home } = services;
  const errors = new Map<string, Reason>();
  const fail = (id: string, error: unknown): void => {
    if (errors.has(id)) return;
    const reason = reasonOf(error);
    errors.set(id, reason);
    if (reason.code === 'conflict')
      journal.record(
        id,
        { integration: 'conflict', reason },
        { type: 'integrated', integration: 'conflict', by, reason },
      );
  };

  const jobs: Job[] = [];
  for (const job of [...new Set(ids)].map((id) => store.jobs.get(id))) {
    try {
      if (job.receipt.integration === 'applied') continue;
      requireApplicable(job.receipt, by, (await readConfig(home)).review.apply);
      jobs.push(job);
    } catch (error) {
      fail(job.receipt.id, error);
    }
  }
  jobs.sort((a, b) => a.contract.builds_on.length - b.contract.builds_on.length);
  for (const group of Map.groupBy(jobs, ({ contract }) => JSON.stringify([contract.repo, contract.sandbox])).values()) {
    await land(services, group, by, fail, signal).catch((error: unknown) => {
      for (const { receipt } of group) fail(receipt.id, error);
    });
  }
  return errors;
}

/** Takes back exactly what was applied. Later edits to other lines stay; later edits to the same lines refuse it. */
export async function undo(services: Services, id: string, by: Actor): Promise<Receipt> {
  const { store, journal, repos } = services;
  const { receipt, contract, work } = store.jobs.get(id);
  if (receipt.integration !== 'applied')
    refuse('not-applied', `Job ${id} is not applied.`, 'There is nothing to undo.');
  const child = store.jobs.descendantIds(id).findLast((other) => store.jobs.receipt(other).integration === 'applied');
  if (child)
    refuse(
      'child-applied',
      `Job ${child} builds on ${id} and is applied.`,
      `Undo that first: understudy undo ${child}`,
    );

  const reversed = (work.applied ?? []).map(({ path, before, after }) => ({ path, before: after, after: before }));
  const record = (): Receipt =>
    journal.record(id, { integration: 'undone' }, { type: 'integrated', integration: 'undone', by, reason: null });
  await write(services, contract.repo, reversed, record).catch(async (error: unknown) => {
    if (reasonOf(error).code !== 'conflict') throw error;
    const now = await treeNow(services, contract);
    await write(services, contract.repo, (await repos.freeze(now, await repos.merge(reversed, now))).changes, record);
  });
  return store.jobs.receipt(id);
}
