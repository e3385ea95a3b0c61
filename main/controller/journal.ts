import type { Push } from '../../shared/api.ts';
import type { Emit, JobEvent } from '../../shared/events.ts';
import type { Reason } from '../../shared/fault.ts';
import type { Progress } from '../../shared/machine.ts';
import { type Execution, hasEnded, isReviewable, type Receipt } from '../../shared/receipt.ts';
import type { Store } from '../store/store.ts';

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

  update(id: string, changes: Partial<Receipt>): Receipt {
    const receipt = this.#store.jobs.update(id, changes);
    this.push({ type: 'job', receipt });
    return receipt;
  }

  log(id: string, event: JobEvent): void {
    this.push({ type: 'event', id, event: this.#store.events.append(id, event) });
  }

  emitter(id: string): Emit {
    return (event) => this.log(id, event);
  }

  /** A change of state, with the event that explains it. */
  record(id: string, changes: Partial<Receipt>, event: JobEvent): Receipt {
    return this.commit(() => {
      this.log(id, event);
      return this.update(id, changes);
    });
  }

  /** Says what a job waits for. A figure in brackets may change without making a new event. */
  waiting(id: string, message: string): void {
    const { step } = this.#store.jobs.receipt(id);
    const gist = (text: string | null): string | undefined => text?.split(' (')[0];
    if (gist(step) !== gist(message)) this.record(id, { step: message }, { type: 'waiting', message });
    else if (step !== message) this.update(id, { step: message });
  }

  end(id: string, execution: Execution, reason: Reason | null, changes: Partial<Receipt> = {}): Receipt {
    const receipt = {
      ...this.#store.jobs.receipt(id),
      ...changes,
      execution,
      reason,
      step: null,
      ended_at: Date.now(),
    };
    const review = isReviewable(receipt) && !this.#store.jobs.get(id).contract.trial ? 'pending' : 'none';
    return this.record(
      id,
      { ...receipt, review },
      { type: 'ended', execution, verification: receipt.verification, reason },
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
