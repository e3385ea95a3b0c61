import { addAbortListener } from 'node:events';
import type { Emit, JobEvent } from '../../shared/events.ts';
import type { Job } from '../store/job-store.ts';
import type { Services } from './services.ts';
import { openWorkbench, type Workbench } from './workbench.ts';

/**
 * A job's baseline, begun before its model is admitted, or while the job is still queued. Nothing is recorded until
 * the job claims it, so one that is dropped leaves no trace.
 */
export class HeadStart {
  readonly id: string;
  readonly #abort = new AbortController();
  readonly #bench: Promise<Workbench>;
  readonly #held: JobEvent[] = [];
  #emit: Emit = (event) => this.#held.push(event);

  constructor(services: Services, job: Job) {
    this.id = job.receipt.id;
    this.#bench = openWorkbench(services, job, (event) => this.#emit(event), this.#abort.signal);
    // A failure is the job's to report, once it claims this.
    this.#bench.catch(() => {});
  }

  claim(emit: Emit, signal: AbortSignal): Promise<Workbench> {
    for (const event of this.#held) emit(event);
    this.#emit = emit;
    addAbortListener(signal, () => this.#abort.abort(signal.reason));
    return this.#bench;
  }

  /** Ends the sandbox, claimed or not. */
  async drop(): Promise<void> {
    this.#abort.abort();
    await (await this.#bench.catch(() => null))?.sandbox.close();
  }
}
