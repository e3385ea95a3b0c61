import type { Push } from '../../shared/api.ts';
import type { Emit, JobEvent } from '../../shared/events.ts';
import type { Progress } from '../../shared/machine.ts';
import { hasEnded, type Receipt } from '../../shared/receipt.ts';
import type { Job } from '../store/job-store.ts';
import type { Store } from '../store/store.ts';
import { type End, reduce, type Transition } from './state.ts';

/** Every change to a job goes through here: into the store first, then out to the clients. */
export class Journal {
  readonly #store: Store;
  readonly #listeners = new Set<(push: Push) => void>();
  #held: Push[] | null = null;

  constructor(store: Store) {
    this.#store = store;
  }

  listen(listener: (push: Push) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  push(push: Push): void {
    if (this.#held) this.#held.push(push);
    else for (const listener of this.#listeners) listener(push);
  }

  /** All of `work` reaches the disk, or none of it; clients hear of it only afterwards. */
  commit<T>(work: () => T): T {
    if (this.#held) return work();
    const held: Push[] = [];
    let result: T;
    this.#held = held;
    try {
      result = this.#store.db.durably(work);
    } finally {
      this.#held = null;
    }
    for (const push of held) this.push(push);
    return result;
  }

  log(id: string, event: JobEvent): void {
    this.push({ type: 'event', id, event: this.#store.events.append(id, event) });
  }

  emitter(id: string): Emit {
    return (event) => this.log(id, event);
  }

  /** Stores a new job, whose receipt is the reducer's first. A retry settles the conflict that it was made for. */
  add(job: Job, twin: string, event: JobEvent): Receipt {
    return this.commit(() => {
      this.#store.jobs.add(job, twin);
      this.log(job.receipt.id, event);
      this.push({ type: 'job', receipt: job.receipt });
      const { id, retry_of } = job.receipt;
      if (retry_of && this.#store.jobs.receipt(retry_of).integration === 'conflict')
        this.move(retry_of, { type: 'pass-on', retry: id });
      return job.receipt;
    });
  }

  /** The only way to change a receipt. With the event that explains it, the change is synced to the disk. */
  move(id: string, transition: Transition, event?: JobEvent): Receipt {
    const change = (): Receipt => {
      const receipt = reduce(this.#store.jobs.receipt(id), transition);
      if (event) this.log(id, event);
      this.#store.jobs.replace(receipt);
      this.push({ type: 'job', receipt });
      return receipt;
    };
    return event ? this.commit(change) : change();
  }

  /** Says what a job waits for. A figure in brackets may change without making a new event. */
  waiting(id: string, message: string): void {
    const { step } = this.#store.jobs.receipt(id);
    if (step === message) return;
    const gist = (text: string | null): string | undefined => text?.split(' (')[0];
    const event = gist(step) === gist(message) ? undefined : ({ type: 'waiting', message } as const);
    this.move(id, { type: 'step', step: message }, event);
  }

  end(id: string, end: End): Receipt {
    const { receipt, contract } = this.#store.jobs.get(id);
    const { verification } = end.shown ?? receipt;
    return this.move(
      id,
      { type: 'end', ...end, at: Date.now(), isTrial: Boolean(contract.trial) },
      { type: 'ended', execution: end.execution, verification, reason: end.reason },
    );
  }

  /** Shows the progress of `work` under a topic for as long as it lasts. */
  async showing<T>(topic: string, work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
    let shown = false;
    try {
      return await work((progress) => {
        shown = true;
        this.push({ type: 'progress', topic, progress });
      });
    } finally {
      if (shown) this.push({ type: 'progress', topic, progress: null });
    }
  }

  /** The jobs' receipts, once all have ended or the time is up. */
  async untilEnded(ids: string[], timeoutMs?: number): Promise<Receipt[]> {
    const open = new Set(ids.filter((id) => !hasEnded(this.#store.jobs.receipt(id))));
    if (open.size > 0) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = timeoutMs === undefined ? undefined : setTimeout(resolve, Math.min(timeoutMs, 2 ** 31 - 1));
      const stop = this.listen((push) => {
        if (push.type === 'job' && hasEnded(push.receipt) && open.delete(push.receipt.id) && open.size === 0) resolve();
      });
      await promise;
      stop();
      clearTimeout(timer);
    }
    return ids.map((id) => this.#store.jobs.receipt(id));
  }
}
