import { setTimeout as sleep } from 'node:timers/promises';
import { outsideExecutorOf } from '../../shared/executors.ts';
import { reasonOf } from '../../shared/fault.ts';
import type { Receipt } from '../../shared/receipt.ts';
import type { Ending } from './ending.ts';
import { queueRedo } from './redo.ts';
import type { RunningJob } from './running-job.ts';

const RECHECK_DISK_MS = 1000;

export interface Watchers {
  /** Aborts when the controller stops. */
  closing: AbortSignal;
  /** Stores what else the job's end changes, in the same transaction. */
  withEnd(receipt: Receipt): void;
  /** The job has ended, or is queued again. */
  onStored(): void;
}

function write(run: RunningJob, { result, successor, again, ...end }: Ending, { withEnd }: Watchers): void {
  const { services, id, job, profile, signal } = run;
  const { journal, store } = services;
  const shown = result?.shown;
  if (again) {
    queueRedo(services, id, again.redo, again.why);
    return;
  }
  store.jobs.keep(id, result?.work ?? {});
  if (!successor || signal.aborted) {
    withEnd(journal.end(id, { ...end, shown }));
    return;
  }
  store.jobs.keep(id, { rung: (job.work.rung ?? 0) + 1 });
  const model = { name: successor.name, rule: 'override', executor: outsideExecutorOf(successor) } as const;
  const message = `${successor.name} takes over from ${profile.name}. ${end.reason?.message}`;
  journal.move(id, { type: 'hand-over', model, shown }, { type: 'note', message });
}

/**
 * Ends the job, or queues it for its successor. On a full disk this says so and waits for space, holding the slot, so
 * that the result is not lost and the queue not spent. Any other error is thrown.
 */
export function conclude(run: RunningJob, ending: Ending, watchers: Watchers): Promise<void> {
  const { journal } = run.services;
  return journal.showing('store', async (show) => {
    for (let isAgain = false; ; isAgain = true) {
      try {
        journal.commit(() => write(run, ending, watchers));
        return watchers.onStored();
      } catch (error) {
        if (reasonOf(error).code !== 'disk-full') throw error;
        if (!isAgain) console.error(error);
        show({ message: `The disk is full. Job ${run.id} has ended, and is stored once there is space` });
      }
      await sleep(RECHECK_DISK_MS, null, { signal: watchers.closing });
    }
  });
}
