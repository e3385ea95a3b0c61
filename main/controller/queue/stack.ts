// A batch's stack is the results that stand, laid on one another in the order in which they ended.
import { clashes, currentJobs, landingOrder, stands } from '../../../shared/batches.ts';
import type { Candidate } from '../../../shared/candidate.ts';
import { onConflict } from '../../../shared/fault.ts';
import { isTurnedDown } from '../../../shared/receipt.ts';
import type { Services } from '../../job/services.ts';
import { baseOf } from '../../job/workbench.ts';
import type { Snapshot } from '../../platform/tree.ts';
import type { Job, JobStore, Work } from '../../store/job-store.ts';
import { lowerIds } from '../review/order.ts';

export interface Stack {
  tree: Snapshot;
  /** Those that change it, the lowest first. */
  siblings: Job[];
}

const MOST_REMEMBERED = 10_000;
/** What each tree and candidate made, since every job of a batch lays the same stack again. */
const laid = new Map<string, string>();

/** Null if the candidate does not merge. */
export async function layOn({ repos }: Services, tree: Snapshot, candidate?: Candidate): Promise<Snapshot | null> {
  const key = `${tree.id} ${candidate?.hash}`;
  const known = laid.get(key);
  if (known && repos.has({ snapshots: [known], changes: [] })) return repos.load(tree.root, known);
  const merged = await repos.merge(candidate?.changes ?? [], tree).catch(onConflict(null));
  const result = merged && (await repos.derive(tree, merged));
  if (laid.size >= MOST_REMEMBERED) laid.clear();
  if (result) laid.set(key, result.id);
  return result;
}

function siblingsOf(jobs: JobStore, { receipt: { batch }, contract }: Job): Job[] {
  const others = (batch ? jobs.inBatch(batch.id) : []).filter((other) => other.batch?.index !== batch?.index);
  return currentJobs(others.filter((other) => stands(other) && !clashes(other)))
    .sort(landingOrder)
    .map(({ id }) => jobs.get(id))
    .filter(({ work, contract: { task } }) => work.candidate && !work.expired && task.base === contract.task.base);
}

/** The job's own base with its siblings on it, or `only` these. One that does not merge there is passed over. */
export async function stackUnder(services: Services, job: Job, only?: ReadonlySet<string>): Promise<Stack> {
  const { jobs } = services.store;
  const stack: Stack = { tree: await baseOf(services, { ...job, work: {} }), siblings: [] };
  const present = new Set(job.contract.builds_on);
  const isPresent = (id: string): boolean =>
    present.has(id) || !jobs.has(id) || jobs.receipt(id).integration === 'applied' || !jobs.get(id).work.candidate;
  for (const sibling of siblingsOf(jobs, job)) {
    const { id } = sibling.receipt;
    if (present.has(id) || only?.has(id) === false || !lowerIds(sibling).every(isPresent)) continue;
    const tree = await layOn(services, stack.tree, sibling.work.candidate);
    if (!tree) continue;
    present.add(id);
    if (tree.id !== stack.tree.id) stack.siblings.push(sibling);
    stack.tree = tree;
  }
  return stack;
}

async function changesSameLines(services: Services, sibling: Job, candidate: Candidate): Promise<boolean> {
  if (!candidate.changes.some(({ path }) => sibling.receipt.candidate?.files.includes(path))) return false;
  const tree = await layOn(services, await baseOf(services, sibling), sibling.work.candidate);
  return !tree || !(await layOn(services, tree, candidate));
}

/** As few siblings as a redo needs, so that a rejection of any other leaves it alone. */
async function stackToRedoOn(services: Services, job: Job): Promise<Stack> {
  const { onto = [], earlier = [] } = job.work.redo ?? {};
  const whole = await stackUnder(services, job);
  if (onto === 'all') return whole;
  const first = earlier[0]?.work.candidate;
  const needed: string[] = [];
  for (const sibling of whole.siblings) {
    const { id } = sibling.receipt;
    if (onto.includes(id) || (first && (await changesSameLines(services, sibling, first))))
      needed.push(id, ...lowerIds(sibling));
  }
  return stackUnder(services, job, new Set(needed));
}

/** Settles what a job that is redone starts from. That is done as late as can be, since siblings come and go. */
export async function chooseBase(services: Services, job: Job): Promise<void> {
  const { store, journal } = services;
  const { id } = job.receipt;
  const { tree, siblings } = await stackToRedoOn(services, job);
  const stacked = Object.fromEntries(siblings.map(({ receipt }) => [receipt.id, receipt.candidate?.hash ?? '']));
  const on_top_of = Object.keys(stacked);
  journal.commit(() => {
    store.jobs.keep(id, { base: tree.id, stacked });
    journal.move(id, { type: 'stack', on_top_of });
    if (on_top_of.length > 0) journal.log(id, { type: 'note', message: `It starts from ${on_top_of.join(', ')}.` });
  });
}

/** A sibling in this result's base that has since been turned down, or has another candidate. */
export function changedUnder(jobs: JobStore, { stacked = {} }: Work): string | undefined {
  return Object.keys(stacked).find((id) => {
    const lower = jobs.has(id) && jobs.receipt(id);
    return lower && (isTurnedDown(lower) || lower.candidate?.hash !== stacked[id]);
  });
}
