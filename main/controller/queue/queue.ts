import { Fault, type Reason } from '../../../shared/fault.ts';
import { hasEnded, type Receipt } from '../../../shared/receipt.ts';
import { readConfig } from '../../config/settings.ts';
import { profileOf } from '../../store/job-store.ts';
import { CANCELLED, executionFor, INTERRUPTED } from '../pipeline/ending.ts';
import { runJob } from '../pipeline/run-job.ts';
import type { Services } from '../services.ts';
import { Lookahead } from './lookahead.ts';
import { parentFailure } from './parents.ts';
import { nextToStart, passOver, type Ticket, ticketFor } from './schedule.ts';

const RECHECK_HOLD_MS = 5000;

interface Slot {
  ticket: Ticket;
  abort: AbortController;
  released: Promise<void>;
}

/** Starts stored jobs as slots and parents allow. The store is the truth; this is rebuilt from it at each start. */
export class Queue {
  readonly #services: Services;
  readonly #onIdle: () => void;
  readonly #lookahead: Lookahead;
  readonly #waiting = new Map<string, { ticket: Ticket; parents: Set<string> }>();
  readonly #slots = new Map<string, Slot>();
  readonly #lastModels = new Map<string, string>();
  readonly #closing = new AbortController();
  #pumping: Promise<void> = Promise.resolve();
  #pumpIsDue = false;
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
    const { store, journal } = this.#services;
    for (const { id } of store.jobs.running()) {
      journal.end(id, 'interrupted', INTERRUPTED);
      const profile = profileOf(store.jobs.get(id));
      if (profile && store.requests.hasOpenIntent(id)) this.#occupy(ticketFor(id, profile), async () => true);
    }
    journal.listen((push) => {
      if (push.type === 'job') this.#notice(push.receipt);
      else if (push.type === 'event' && push.event.type === 'request-sent') this.#lookAhead();
    });
    for (const id of store.jobs.queuedIds()) this.#notice(store.jobs.receipt(id));
  }

  pause(paused: boolean): void {
    this.#services.store.set('paused', paused);
    if (paused) void this.#lookahead.drop();
    this.#services.journal.push({ type: 'changed', what: 'queue' });
    this.#pump();
  }

  /** Returns once the job has ended. One that already had is left as it is. */
  async cancel(id: string, reason: Reason = CANCELLED): Promise<Receipt> {
    const { journal } = this.#services;
    if (this.#waiting.has(id)) return journal.end(id, executionFor(reason, 0), reason);
    this.#slots.get(id)?.abort.abort(Fault.from(reason));
    const [receipt] = await journal.untilEnded([id]);
    return receipt as Receipt;
  }

  async close(): Promise<void> {
    this.#closing.abort(Fault.from(INTERRUPTED));
    clearTimeout(this.#holdTimer);
    await this.#pumping;
    await this.#lookahead.drop();
    await Promise.all([...this.#slots.values()].map(({ released }) => released));
  }

  #notice({ id, execution, after }: Receipt): void {
    if (execution === 'running') return;
    if (execution !== 'queued') {
      this.#waiting.delete(id);
      void this.#lookahead.drop(id);
    } else if (!this.#waiting.has(id)) {
      const profile = profileOf(this.#services.store.jobs.get(id));
      if (profile) this.#waiting.set(id, { ticket: ticketFor(id, profile), parents: new Set(after) });
    } else return;
    this.#pump();
  }

  #lookAhead(): void {
    const next = (): string | undefined => {
      if (this.isPaused || this.#closing.signal.aborted) return undefined;
      const tickets = [...this.#waiting.values()].flatMap(({ ticket, parents }) => (parents.size > 0 ? [] : ticket));
      return nextToStart(tickets, [], this.#lastModels)?.id;
    };
    // Only time is at stake: the job runs its baseline itself if this fails.
    this.#lookahead.consider(next).catch(() => {});
  }

  #pump(): void {
    if (this.#pumpIsDue) return;
    this.#pumpIsDue = true;
    this.#pumping = this.#pumping
      .then(() => {
        this.#pumpIsDue = false;
        return this.#startWhatCan();
      })
      // The store cannot be written just now, most likely for want of disk space.
      .catch(() => this.#pumpLater());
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
      const next = nextToStart(
        ready,
        [...this.#slots.values()].map(({ ticket }) => ticket),
        this.#lastModels,
      );
      if (!next) break;
      const started_at = this.#services.store.jobs.receipt(next.id).started_at ?? Date.now();
      this.#services.journal.update(next.id, { execution: 'running', started_at, step: 'Starting' });
      ready = passOver(ready, next);
      this.#waiting.delete(next.id);
      const early = this.#lookahead.take(next.id);
      this.#occupy(next, (signal) => runJob(this.#services, next.id, early, signal, this.#closing.signal));
    }
    if (this.isIdle) this.#onIdle();
    else if ([...this.#slots.keys()].some((id) => this.#services.store.requests.hasOpenIntent(id))) this.#lookAhead();
  }

  async #hold(): Promise<string | null> {
    // A broken config file is reported by the job that then starts.
    const config = await readConfig(this.#services.home).catch(() => null);
    return config && this.#services.monitor.hold(config.guards);
  }

  /** Also ends each job that a parent has let down. */
  #readyTickets(): Ticket[] {
    const { store, journal } = this.#services;
    const ready: Ticket[] = [];
    for (const { ticket, parents } of this.#waiting.values()) {
      const receipts = [...parents].map((id) => store.jobs.receipt(id));
      const [failure] = receipts.flatMap((parent) => parentFailure(parent) ?? []);
      const awaited = receipts.find((parent) => !hasEnded(parent));
      if (failure) journal.end(ticket.id, 'refused', failure);
      else if (awaited) journal.waiting(ticket.id, `Waiting for job ${awaited.id}`);
      else if (!this.#slots.has(ticket.id)) ready.push(ticket);
    }
    return ready;
  }

  /** `work` says whether the server may still be busy with a request; if so, the slot is kept until it is not. */
  #occupy(ticket: Ticket, work: (signal: AbortSignal) => Promise<boolean>): void {
    const { store, models } = this.#services;
    const profile = profileOf(store.jobs.get(ticket.id));
    const abort = new AbortController();
    const stop = (): void => abort.abort(this.#closing.signal.reason);
    this.#closing.signal.addEventListener('abort', stop);
    const released = work(abort.signal)
      .then(async (mayBeBusy) => {
        if (mayBeBusy && profile) await models.open(profile).settle(this.#closing.signal);
      })
      .catch(() => {})
      .finally(() => {
        this.#closing.signal.removeEventListener('abort', stop);
        this.#slots.delete(ticket.id);
        this.#pump();
      });
    this.#slots.set(ticket.id, { ticket, abort, released });
    this.#lastModels.set(ticket.pool, ticket.model);
  }
}
