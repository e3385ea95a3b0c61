// A job of a batch ends only with a result that goes with its siblings', so that a review of them all is one pass.
import { type Reason, reasonOf } from '../../../shared/fault.ts';
import { type Ending, explain } from '../../job/ending.ts';
import { queueRedo, resultIn } from '../../job/redo.ts';
import type { RunningJob } from '../../job/running-job.ts';
import type { Services } from '../../job/services.ts';
import { listNames } from '../../judge/runs/wording.ts';
import type { Job, Redo } from '../../store/job-store.ts';
import { proveAgain } from '../review/prove.ts';
import { changedUnder, stackUnder } from './stack.ts';

/** First on top of those that it clashes with, then on top of all. */
const MOST_REDOS = 2;

type Earlier = Redo['earlier'][number];

interface Clash {
  in: 'lines' | 'checks';
  message: string;
}

/** `job` has the work that it is about to end with. */
async function clashOf(run: RunningJob, job: Job): Promise<Clash | null> {
  const { services, signal } = run;
  const { repos } = services;
  const { tree, siblings } = await stackUnder(services, job);
  if (siblings.length === 0 || tree.id === job.work.base) return null;
  let stage: Clash['in'] = 'lines';
  try {
    const merged = await repos.merge(job.work.candidate?.changes ?? [], tree);
    if ((await repos.freeze(tree, merged)).changes.length === 0) return null;
    stage = 'checks';
    run.step('Checking it with its siblings');
    // Siblings with the same checks cost no further run, and what they have mended must stay so.
    const checksOf = ({ contract: { task } }: Job): string => JSON.stringify([task.checks, task.held_out]);
    const alike = siblings.filter((sibling) => checksOf(sibling) === checksOf(job));
    run.emit({ type: 'note', message: 'The checks run once more, with the changes of its siblings' });
    await proveAgain(services, [job, ...alike], tree, merged, signal, run.emit);
    return null;
  } catch (error) {
    const { code, message } = reasonOf(error);
    if (code !== 'conflict') throw error;
    return { in: stage, message };
  }
}

function withLatest(redo: Redo | undefined, latest: Earlier): Redo['earlier'] {
  return [...(redo?.earlier.slice(0, 1) ?? []), latest];
}

function redoWithout(lower: string, redo: Redo | undefined, latest: Earlier): Required<Ending>['again'] {
  const earlier = withLatest(redo, latest);
  const why = `Job ${lower}, which it was redone on top of, no longer stands as it did. It is redone without that.`;
  return { redo: { onto: redo?.onto ?? [], clashes: 0, earlier }, why };
}

function clashReason(siblings: string[] | undefined, cause: string): Reason {
  return {
    code: 'clash',
    blame: 'task',
    message: `It clashes with ${siblings ? listNames(siblings) : 'a sibling'}, and was not redone on top of that. ${cause}`,
    remedy: 'Take one or the other. For both, apply the other, and then retry this one.',
  };
}

/** A redo that comes to nothing loses nothing: the job ends with an earlier result, if one still holds on its own base. */
export function orEarlier({ store, journal }: Services, id: string, ending: Ending): Ending {
  const { receipt, work } = store.jobs.get(id);
  const earlier = work.redo?.earlier.find((result) => !changedUnder(store.jobs, result.work));
  if (!earlier) return ending;
  journal.move(id, { type: 'stack', on_top_of: Object.keys(earlier.work.stacked ?? {}) });
  const isStopped = ending.execution === 'cancelled' || ending.execution === 'interrupted';
  return {
    execution: isStopped || receipt.execution === 'queued' ? ending.execution : 'finished',
    reason: clashReason(receipt.on_top_of, ending.reason?.message ?? ''),
    result: { shown: earlier.shown, work: resultIn(earlier.work) },
  };
}

/** What becomes of a job's ending among its siblings. No other of them may end before that is stored. */
export async function amongSiblings(run: RunningJob, ending: Ending): Promise<Ending> {
  const { services, id, signal } = run;
  const { jobs } = services.store;
  const { shown, work: made } = ending.result ?? {};
  if (ending.successor && !signal.aborted) return ending;
  if (ending.reason || !shown || !made?.candidate) return orEarlier(services, id, ending);

  const stored = jobs.get(id);
  const job = { ...stored, work: { ...stored.work, ...made } };
  const { redo } = job.work;
  const latest = { shown, work: resultIn(job.work) };
  // The verdict stands whatever goes wrong here, since applying proves a merge again.
  const clash = await clashOf(run, job).catch((error: unknown) => void (signal.aborted || explain(error)));
  const lower = changedUnder(jobs, job.work);
  if (lower && !signal.aborted) return { ...ending, again: redoWithout(lower, redo, latest) };
  if (!clash) return ending;

  const clashes = (redo?.clashes ?? 0) + 1;
  // Those that build on it were frozen with its own base.
  if (clashes > MOST_REDOS || signal.aborted || jobs.descendantIds(id).length > 0)
    return { ...ending, reason: clashReason(undefined, clash.message) };
  const onto = clash.in === 'checks' || clashes > 1 ? 'all' : (redo?.onto ?? []);
  const why = `It does not go with its siblings, and is redone on top of them. ${clash.message}`;
  return { ...ending, again: { redo: { onto, clashes, earlier: withLatest(redo, latest) }, why } };
}

/** Queues again each result that rests on a sibling which no longer stands as it did, and returns their ids. */
export function restack(services: Services): string[] {
  const { jobs } = services.store;
  // The lowest first, so that those above it are seen to have lost it.
  return jobs.stackedIds().filter((id) => {
    const { receipt, work } = jobs.get(id);
    const lower = changedUnder(jobs, work);
    if (!lower || receipt.sent_back) return false;
    const { candidate, verification, evidence, answer } = receipt;
    const latest = { shown: { candidate, verification, evidence, answer }, work: resultIn(work) };
    const { redo, why } = redoWithout(lower, work.redo, latest);
    queueRedo(services, id, redo, why);
    return true;
  });
}
