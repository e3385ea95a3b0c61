// Which queued jobs may start, and what each of the others waits for.
import type { Reason } from '../../../shared/fault.ts';
import { hasEnded, type Receipt } from '../../../shared/receipt.ts';
import { parentFailure } from './parents.ts';
import type { Ticket } from './schedule.ts';

const PAUSED = 'Waiting: the queue is paused';
const FOR_SIBLINGS = 'Waiting to be redone on top of its siblings';

export interface Waiting {
  ticket: Ticket;
  parents: string[];
  batch: string | undefined;
  isRedo: boolean;
  /** What it was last said to wait for. */
  step: string | null;
}

interface Facts {
  isPaused: boolean;
  /** The batches of the jobs that run. */
  busy: (string | undefined)[];
  receipt(id: string): Receipt;
}

/**
 * For each job: why it can never start, what it waits for, or null if it may start. A redo has its batch to itself, once
 * the others have run, so that no sibling can get in its way a second time.
 */
export function obstacles(jobs: Waiting[], { isPaused, busy, receipt }: Facts): Map<Waiting, Reason | string | null> {
  const taken = new Set(busy);
  const obstacleTo = ({ parents, batch, isRedo }: Waiting): Reason | string | null => {
    const receipts = parents.map(receipt);
    const [failure] = receipts.flatMap((parent) => parentFailure(parent) ?? []);
    const awaited = receipts.find((parent) => !hasEnded(parent));
    if (failure) return failure;
    if (isPaused) return PAUSED;
    if (awaited) return `Waiting for job ${awaited.id}`;
    if (isRedo && taken.has(batch)) return FOR_SIBLINGS;
    taken.add(batch);
    return null;
  };
  const redosLast = jobs.toSorted((a, b) => Number(a.isRedo) - Number(b.isRedo));
  return new Map(redosLast.map((job) => [job, obstacleTo(job)]));
}
