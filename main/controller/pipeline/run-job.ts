import { setTimeout as sleep } from 'node:timers/promises';
import { outsideExecutorOf } from '../../../shared/executors.ts';
import { type Reason, reasonOf } from '../../../shared/fault.ts';
import type { Execution } from '../../../shared/receipt.ts';
import { replaceEarlier } from '../review/send-back.ts';
import type { Services } from '../services.ts';
import { advise } from './advise.ts';
import { executionFor, fairly } from './ending.ts';
import { HeadStart } from './head-start.ts';
import { implement } from './implement.ts';
import { JobRun } from './job-run.ts';

const RETRY_STORE_MS = 1000;

interface Ending {
  execution: Execution;
  reason: Reason | null;
}

async function work(run: JobRun, headStart: HeadStart | null): Promise<Ending> {
  try {
    await run.admit();
    return { execution: 'finished', reason: await (headStart ? implement(run, headStart) : advise(run)) };
  } catch (error) {
    const reason = fairly(reasonOf(run.signal.aborted ? run.signal.reason : error), run.requests);
    return { execution: executionFor(reason, run.requests), reason };
  }
}

/** Ends the job, or queues it again for the next profile of its ladder when this one was not up to it. */
function conclude(
  { services, id, job, profile, result, requests, signal }: JobRun,
  { execution, reason }: Ending,
): void {
  const { journal, store } = services;
  const rung = job.work.rung ?? 0;
  const didNotFit = reason?.code === 'context-full' || reason?.code === 'too-large';
  const next = (reason?.blame === 'model' || didNotFit) && !signal.aborted ? job.contract.ladder[rung] : undefined;
  store.jobs.keep(id, { ...result.work, rung: next ? rung + 1 : rung });
  if (!next) {
    const lane = didNotFit && requests === 0 ? 'handoff' : job.receipt.lane;
    replaceEarlier(services, journal.end(id, execution, reason, { ...result.receipt, lane }));
    return;
  }
  const message = `${next.name} takes over from ${profile.name}. ${reason?.message}`;
  const model = { name: next.name, rule: 'override', executor: outsideExecutorOf(next) } as const;
  journal.record(id, { ...result.receipt, execution: 'queued', step: null, model }, { type: 'note', message });
}

/** On a full disk this waits for space, holding the slot, so that the result is not lost and the queue not spent. */
async function store(run: JobRun, ending: Ending, closing: AbortSignal): Promise<void> {
  for (;;) {
    try {
      return run.services.journal.commit(() => conclude(run, ending));
    } catch {
      await sleep(RETRY_STORE_MS, null, { signal: closing });
    }
  }
}

/** Takes a started job to its end. Says whether its server may still be working on a request. */
export async function runJob(
  services: Services,
  id: string,
  early: HeadStart | null,
  signal: AbortSignal,
  closing: AbortSignal,
): Promise<boolean> {
  const run = new JobRun(services, services.store.jobs.get(id), signal);
  const headStart = run.job.receipt.lane === 'advisory' ? null : (early ?? new HeadStart(services, run.job));
  try {
    await store(run, await work(run, headStart), closing);
    return run.serverMayBeBusy;
  } finally {
    run.close();
    await headStart?.drop();
  }
}
