import { setTimeout as sleep } from 'node:timers/promises';
import type { Emit } from '../../../shared/events.ts';
import { Fault, type Reason, reasonOf } from '../../../shared/fault.ts';
import { formatDuration } from '../../../shared/format.ts';
import type { Identity, Profile } from '../../../shared/models.ts';
import type { SandboxReport } from '../../../shared/sandbox.ts';
import type { Kind } from '../../../shared/task.ts';
import { readConfig } from '../../config/settings.ts';
import { coverage, isQualified } from '../../evaluation/gate.ts';
import { treatmentOf } from '../../evaluation/lab.ts';
import type { Model } from '../../models/model.ts';
import type { Watch } from '../../monitor/monitor.ts';
import type { Quarters, Sandbox } from '../../sandbox/sandbox.ts';
import { type Job, profileOf } from '../../store/job-store.ts';
import type { Services } from '../services.ts';
import type { Result } from './result.ts';
import { ServerWaits } from './server-waits.ts';

const RECHECK_MEMORY_MS = 1000;
const LOADING = 'Loading the model';

/** One running job's hold on its model: admitted, loaded when there is room, and watched until it is closed. */
export class JobRun {
  readonly services: Services;
  readonly job: Job;
  readonly id: string;
  readonly profile: Profile;
  readonly model: Model;
  readonly emit: Emit;
  readonly waits: ServerWaits;
  /** Aborts on a cancel, on a tripped guard, and on `fail`. */
  readonly signal: AbortSignal;
  sandbox: Sandbox | null = null;
  quarters: Quarters | null = null;
  /** The best that the job has so far, which it keeps however it ends. */
  result: Result = { receipt: {}, work: {} };
  /** The last request was left before the server said that it was done. */
  serverMayBeBusy = false;

  readonly #failed = new AbortController();
  readonly #watch: Watch;
  #identity: Identity | null = null;
  #modelPid: number | null = null;
  #attempts: number;
  #lacksMemory = false;

  constructor(services: Services, job: Job, signal: AbortSignal) {
    const profile = profileOf(job);
    if (!profile) throw new Error(`Job ${job.receipt.id} has no model.`);
    this.services = services;
    this.job = job;
    this.id = job.receipt.id;
    this.profile = profile;
    this.#attempts = job.work.rung
      ? services.store.events.of(this.id).filter(({ type }) => type === 'attempt-started').length
      : 0;
    this.model = services.models.open(this.profile);
    this.emit = services.journal.emitter(this.id);
    this.waits = new ServerWaits(services.journal, this.id, job.contract.task.limits.attempt_seconds * 1000);
    this.signal = AbortSignal.any([signal, this.#failed.signal]);
    this.#watch = services.monitor.watch({
      profile: this.profile,
      modelPid: () => this.#modelPid,
      sandboxBytes: async () => {
        const [checks = null, agent = 0] = await Promise.all([
          this.sandbox?.memoryBytes(),
          this.quarters?.memoryBytes(),
        ]);
        return checks === null || agent === null ? null : checks + agent;
      },
      onTrip: (fault) => {
        this.fail(fault);
        void services.models.unload();
      },
    });
  }

  get requests(): number {
    return this.services.store.requests.usageOf(this.id).requests;
  }

  /** For memory or for the server, which the job's step then says. */
  get isWaiting(): boolean {
    return this.#lacksMemory || this.waits.isPaused;
  }

  step(step: string): void {
    this.services.journal.update(this.id, { step });
  }

  fail(error: unknown): void {
    this.#failed.abort(error);
  }

  async admit(): Promise<void> {
    this.#identity = await this.waits.through('Admitting the model', this.signal, () =>
      this.model.identify(this.signal),
    );
    this.emit({ type: 'admitted', model: this.profile.name, identity: this.#identity });
  }

  /** Records whether the profile is qualified for this work, and refuses it where it has to be. */
  async requireQualified(kind: Kind, sandbox: SandboxReport): Promise<void> {
    const { store, journal, home } = this.services;
    const { name, backend } = this.profile;
    const { treatment } = treatmentOf(this.profile, this.#identity as Identity);
    const qualified = isQualified(store.setting('qualifications') ?? [], treatment, kind, sandbox);
    journal.update(this.id, { qualified });
    if (qualified || this.job.contract.trial) return;
    const [cause, remedy] = [
      `"${name}" is not qualified for a ${coverage(kind, sandbox)}`,
      `Run \`understudy qualify ${name}\``,
    ];
    if (backend === 'strata')
      throw new Fault('strata-disabled', 'admission', `${cause}, and Strata writes no code until it is.`, `${remedy}.`);
    if (this.job.work.approved || !(await readConfig(home)).qualification.required) return;
    throw new Fault(
      'not-qualified',
      'admission',
      `${cause}.`,
      `${remedy}, or let just this job run: \`understudy approve ${this.id}\`.`,
    );
  }

  load(): Promise<void> {
    return this.waits.through(LOADING, this.signal, () => this.#load());
  }

  async #load(): Promise<void> {
    await this.#waitForRoom();
    if (this.#lacksMemory) this.step(LOADING);
    this.#lacksMemory = false;
    const started = performance.now();
    const { context, vramBytes, pid } = await this.model.load(this.signal);
    this.#modelPid = pid;
    this.emit({
      type: 'model-loaded',
      context,
      vram_bytes: vramBytes,
      duration_ms: Math.round(performance.now() - started),
    });
  }

  /** No code goes to a server that is still busy with our last request, or to another model than was admitted. */
  async beforeRequest(signal: AbortSignal): Promise<void> {
    if (this.serverMayBeBusy) await this.model.settle(signal);
    const identity = await this.model.identify(signal);
    signal.throwIfAborted();
    if (JSON.stringify(identity) === JSON.stringify(this.#identity)) return;
    const cause = `The model or server behind "${this.profile.name}" changed during the job.`;
    throw new Fault('identity-changed', 'admission', cause, 'Retry the job, now that the change is over.');
  }

  /** Runs one attempt under its deadline and its batch's ceilings, and records how it ended. */
  async attempt<T>(work: (signal: AbortSignal) => Promise<T>, failureOf: (result: T) => Reason | null): Promise<T> {
    const { batches } = this.services.store;
    const left = batches.left(this.job.batch);
    const batchSpent = new Fault(
      'batch-spent',
      'admission',
      'The batch has used up its time or its attempts.',
      'Retry this job by itself.',
    );
    if (left.attempts <= 0 || left.ms <= 0) throw batchSpent;
    batches.spend(this.job.batch, { attempts: 1, ms: 0 });

    const allowedMs = this.job.contract.task.limits.attempt_seconds * 1000;
    const cause = `The attempt was not done after ${formatDuration(allowedMs)}.`;
    const tooSlow = new Fault(
      'attempt-timed-out',
      'model',
      cause,
      'Use a faster model, or raise limits.attempt_seconds.',
    );
    const deadline = new AbortController();
    const timer = setTimeout(
      () => deadline.abort(left.ms < allowedMs ? batchSpent : (this.waits.blame() ?? tooSlow)),
      Math.min(left.ms, allowedMs),
    );
    this.waits.beginAttempt(Math.min(left.ms, allowedMs));
    const signal = AbortSignal.any([this.signal, deadline.signal]);

    const attempt = ++this.#attempts;
    const started = performance.now();
    let reason: Reason | null = null;
    this.emit({ type: 'attempt-started', attempt });
    try {
      const result = await work(signal);
      reason = failureOf(result);
      return result;
    } catch (error) {
      reason = reasonOf(signal.aborted ? signal.reason : error);
      throw Fault.from(reason);
    } finally {
      clearTimeout(timer);
      batches.spend(this.job.batch, { attempts: 0, ms: Math.round(performance.now() - started) });
      this.emit({ type: 'attempt-ended', attempt, reason, peaks: this.#watch.takePeaks() });
    }
  }

  close(): void {
    this.#watch.stop();
  }

  async #waitForRoom(): Promise<void> {
    const { models, monitor, journal, home } = this.services;
    const since = performance.now();
    for (;;) {
      const resident = await models.makeRoom(this.profile);
      const wanted = resident
        ? `${resident} to leave memory`
        : await monitor.shortage(await this.model.bytesToLoad(this.signal), this.profile);
      if (!wanted) return;

      const waitedMs = performance.now() - since;
      const message = `Waiting for ${wanted}`;
      if (waitedMs >= (await readConfig(home)).guards.wait_seconds * 1000) {
        const cause = `The job gave up after ${formatDuration(waitedMs)}. ${message}.`;
        throw new Fault('no-memory', 'admission', cause, 'Close other programs or choose a smaller model, then retry.');
      }
      this.#lacksMemory = true;
      journal.waiting(this.id, message);
      await sleep(RECHECK_MEMORY_MS, null, { signal: this.signal });
    }
  }
}
