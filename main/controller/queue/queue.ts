import { Fault, type Reason, reasonOf } from '../../../shared/fault.ts';
import type { Receipt } from '../../../shared/receipt.ts';
import { readConfig } from '../../config/settings.ts';
import { CANCELLED, cutShort, type Ending, explain, INTERRUPTED } from '../../job/ending.ts';
import { runJob } from '../../job/run.ts';
import type { Services } from '../../job/services.ts';
import { Turns } from '../../platform/turns.ts';
import { profileOf } from '../../store/job-store.ts';
import { replaceEarlier } from '../review/send-back.ts';
import { Lookahead } from './lookahead.ts';
import { idleSlots, nextToStart, passOver, type Ticket, ticketFor } from './schedule.ts';
import { amongSiblings, orEarlier, restack } from './siblings.ts';
import { chooseBase } from './stack.ts';
import { obstacles, type Waiting } from './waiting.ts';

const RECHECK_HOLD_MS = 5000;

interface Slot {
  ticket: Ticket;
  /** Further slots that its job holds for one request. */
  borrowed: number;
  abort: AbortController;
  /** The job's end is in the store. Its sandbox and its server may need longer. */
  stored: Promise<void>;
  released: Promise<void>;
}

/** Starts stored jobs as slots and parents allow. The store is the truth; this is rebuilt from it at each start. */
export class Queue {
  readonly #services: Services;
  readonly #onIdle: () => void;
  readonly #lookahead: Lookahead;
  readonly #waiting = new Map<string, Waiting>();
  /** The jobs of a batch end one at a time, so that each is held against all before it. */
  readonly #endings = new Turns();
  readonly #slots = new Map<string, Slot>();
  readonly #lastModels = new Map<string, string>();
  readonly #closing = new AbortController();
  #pumping: Promise<void> = Promise.resolve();
  #pumpIsDue = false;
  #trouble: string | null = null;
  #holdTimer: NodeJS.Timeout | undefined;

  constructor(services: Services, onIdle: () => void) {
    this.#services = services;
    this.#onIdle = onIdle;
    this.#lookahead = new Lookahead(services);
  }

  get length(): number {
    return this.#waiting.size;
  }

  get isPaused(): boolean {
    return this.#services.store.setting('paused') ?? false;
  }

  get isIdle(): boolean {
    return this.#slots.size === 0 && (this.#waiting.size === 0 || this.isPaused);
  }

  /** Takes up where the last controller left off. A job that was running is never run again by itself. */
  start(): void {
    const { store } = this.#services;
    for (const { id } of store.jobs.running()) {
      this.#end(id, { execution: 'interrupted', reason: INTERRUPTED });
      const profile = profileOf(store.jobs.get(id));
      if (profile && store.requests.hasOpenIntent(id)) this.#occupy(ticketFor(id, profile), async () => true);
    }
    for (const id of store.jobs.queuedIds()) this.add(id);
    this.restack();
  }

  /** Takes up again the results that rest on a sibling which has been turned down or changed. */
  restack(): void {
    for (const id of restack(this.#services)) this.add(id);
  }

  /** Takes up a job that has been stored as queued. Any other is left alone. */
  add(id: string): void {
    const job = this.#services.store.jobs.get(id);
    const profile = profileOf(job);
    const { execution, after: parents, batch, step } = job.receipt;
    if (execution !== 'queued' || !profile || this.#waiting.has(id)) return;
    const isRedo = job.work.redo !== undefined;
    this.#waiting.set(id, { ticket: ticketFor(id, profile), parents, batch: batch?.id, isRedo, step });
    this.#pump();
  }

  pause(paused: boolean): void {
    this.#services.store.set('paused', paused);
    if (paused) void this.#lookahead.drop();
    this.#services.journal.push({ type: 'changed', what: 'queue' });
    this.#pump();
  }

  /** Returns once the job has ended. One that already had is left as it is. */
  async cancel(id: string, reason: Reason = CANCELLED): Promise<Receipt> {
    if (this.#waiting.has(id)) return this.#endWaiting(id, cutShort(reason, 0));
    const slot = this.#slots.get(id);
    slot?.abort.abort(Fault.from(reason));
    await slot?.stored;
    // It may have been queued again just before it was told to stop.
    if (this.#waiting.has(id)) return this.cancel(id, reason);
    return this.#services.store.jobs.receipt(id);
  }

  async close(): Promise<void> {
    this.#closing.abort(Fault.from(INTERRUPTED));
    clearTimeout(this.#holdTimer);
    await this.#pumping;
    await this.#lookahead.drop();
    await Promise.all([...this.#slots.values()].map(({ released }) => released));
  }

  /** Ends a job that is in no state to do so itself. */
  #end(id: string, ending: Ending): Receipt {
    const { store, journal } = this.#services;
    return journal.commit(() => {
      const { result, ...end } = orEarlier(this.#services, id, ending);
      if (result) store.jobs.keep(id, result.work);
      return journal.end(id, { ...end, shown: result?.shown });
    });
  }

  #endWaiting(id: string, ending: Ending): Receipt {
    const receipt = this.#end(id, ending);
    this.#waiting.delete(id);
    void this.#lookahead.drop(id);
    this.#pump();
    return receipt;
  }

  #lookAhead(): void {
    const next = (): string | undefined => {
      if (this.isPaused || this.#closing.signal.aborted) return undefined;
      const settled = [...this.#waiting.values()].filter(({ parents, isRedo }) => parents.length === 0 && !isRedo);
      const tickets = settled.map(({ ticket }) => ticket);
      return nextToStart(tickets, [], this.#lastModels)?.id;
    };
    // Only time is at stake: the job runs its baseline itself if this fails.
    this.#lookahead.consider(next).catch(explain);
  }

  #pump(): void {
    if (this.#pumpIsDue) return;
    this.#pumpIsDue = true;
    this.#pumping = this.#pumping
      .then(() => {
        this.#pumpIsDue = false;
        return this.#startWhatCan();
      })
      .then(
        () => this.#noteTrouble(null),
        (error: unknown) => {
          this.#noteTrouble(error);
          this.#pumpLater();
        },
      );
  }

  /** Says why no job can start, most likely for want of disk space, for as long as that lasts. It is logged once. */
  #noteTrouble(error: unknown): void {
    const message = error ? `No job can start. ${reasonOf(error).message}` : null;
    if (message === this.#trouble) return;
    if (error) explain(error);
    this.#trouble = message;
    this.#services.journal.push({ type: 'progress', topic: 'store', progress: message ? { message } : null });
  }

  #pumpLater(): void {
    clearTimeout(this.#holdTimer);
    this.#holdTimer = setTimeout(() => this.#pump(), RECHECK_HOLD_MS);
  }

  async #startWhatCan(): Promise<void> {
    const hold = this.#waiting.size > 0 && this.#slots.size === 0 ? await this.#hold() : null;
    if (this.#closing.signal.aborted) return;
    let ready = this.#readyTickets();
    if (hold && !this.isPaused) {
      const held = ready.find(({ pool }) => pool === 'local');
      if (held) this.#services.journal.waiting(held.id, `Waiting for ${hold}`);
      ready = ready.filter(({ pool }) => pool !== 'local');
      this.#pumpLater();
    }

    while (!this.isPaused) {
      const next = nextToStart(ready, this.#held(), this.#lastModels);
      if (!next) break;
      this.#services.journal.move(next.id, { type: 'start', at: Date.now() });
      ready = passOver(ready, next);
      this.#waiting.delete(next.id);
      this.#occupy(next, (signal, onStored) => this.#run(next.id, signal, onStored));
    }
    if (this.isIdle) this.#onIdle();
    else if ([...this.#slots.keys()].some((id) => this.#services.store.requests.hasOpenIntent(id))) this.#lookAhead();
  }

  /** A ticket for each slot that is taken. */
  #held(): Ticket[] {
    return [...this.#slots.values()].flatMap(({ ticket, borrowed }) => Array<Ticket>(1 + borrowed).fill(ticket));
  }

  async #lend<T>(id: string, most: number, work: (count: number) => Promise<T>): Promise<T> {
    // Jobs that can start come first.
    await this.#pumping;
    const slot = this.#slots.get(id);
    const count = slot ? Math.min(most, idleSlots(slot.ticket, this.#held())) : 0;
    if (!slot || count === 0) return work(0);
    slot.borrowed = count;
    return work(count).finally(() => {
      slot.borrowed = 0;
      this.#pump();
    });
  }

  async #hold(): Promise<string | null> {
    // A broken config file is reported by the job that then starts.
    const config = await readConfig(this.#services.home).catch(() => null);
    return config && this.#services.monitor.hold(config.guards);
  }

  /** Also ends each job that a parent has let down. */
  #readyTickets(): Ticket[] {
    const { store, journal } = this.#services;
    const found = obstacles([...this.#waiting.values()], {
      isPaused: this.isPaused,
      busy: store.jobs.running().map(({ batch }) => batch?.id),
      receipt: (id) => store.jobs.receipt(id),
    });
    const ready: Ticket[] = [];
    for (const [job, obstacle] of found) {
      const { id } = job.ticket;
      if (obstacle !== null && typeof obstacle !== 'string') {
        this.#endWaiting(id, { execution: 'refused', reason: obstacle });
        continue;
      }
      // A pause is no event in the life of each of thousands of jobs.
      if (obstacle !== job.step && obstacle && !this.isPaused) journal.waiting(id, obstacle);
      else if (obstacle !== job.step) journal.move(id, { type: 'step', step: obstacle });
      job.step = obstacle;
      // A redo has had its turn in the queue, and is the last that its batch waits for.
      if (!obstacle && !this.#slots.has(id)) ready[job.isRedo ? 'unshift' : 'push'](job.ticket);
    }
    return ready;
  }

  /** A job that breaks down where it cannot end itself is ended here. Says whether its server may still be busy. */
  async #run(id: string, signal: AbortSignal, onStored: () => void): Promise<boolean> {
    const services = this.#services;
    const closing = this.#closing.signal;
    let isStored = false;
    try {
      const job = services.store.jobs.get(id);
      const { batch, revises, lane } = job.receipt;
      if (job.work.redo) await chooseBase(services, job);
      return await runJob(services, id, {
        early: this.#lookahead.take(id),
        signal,
        closing,
        onRequest: () => this.#lookAhead(),
        withIdleSlots: (most, work) => this.#lend(id, most, work),
        settle: (run, ending, store) =>
          batch && lane === 'implementation'
            ? this.#endings.take(
                async () => store(await amongSiblings(run, ending, (other) => this.add(other))),
                batch.id,
              )
            : store(ending),
        withEnd: (receipt) => replaceEarlier(services, receipt),
        onStored: () => {
          isStored = true;
          onStored();
          // It may be queued again, to climb its ladder or be redone. It may have replaced a job, or readied a child.
          this.add(id);
          if (batch && revises) this.restack();
          this.#pump();
        },
      });
    } catch (error) {
      if (isStored || closing.aborted) throw error;
      this.#end(id, { execution: 'failed', reason: explain(error) });
      return true;
    }
  }

  /** `work` says whether the server may still be busy with a request; if so, the slot is kept until it is not. */
  #occupy(ticket: Ticket, work: (signal: AbortSignal, onStored: () => void) => Promise<boolean>): void {
    const { store, models } = this.#services;
    const profile = profileOf(store.jobs.get(ticket.id));
    const [abort, stored, closing] = [new AbortController(), Promise.withResolvers<void>(), this.#closing.signal];
    const stop = (): void => abort.abort(closing.reason);
    closing.addEventListener('abort', stop);
    const released = work(abort.signal, stored.resolve)
      .finally(stored.resolve)
      .then(async (mayBeBusy) => {
        if (mayBeBusy && profile) await models.open(profile).settle(closing);
      })
      .catch((error: unknown) => void (closing.aborted || explain(error)))
      .finally(() => {
        closing.removeEventListener('abort', stop);
        this.#slots.delete(ticket.id);
        this.#pump();
      });
    this.#slots.set(ticket.id, { ticket, borrowed: 0, abort, stored: stored.promise, released });
    this.#lastModels.set(ticket.pool, ticket.model);
  }
}
