import { HeadStart } from '../../job/head-start.ts';
import type { Services } from '../../job/services.ts';

/** The most that a sandbox may take, and some to spare: a queued job must never trip a running one's guard. */
const ROOM_BYTES = 10 * 2 ** 30;

/** Runs one queued job's baseline while the job before it has the model. */
export class Lookahead {
  readonly #services: Services;
  #ahead: HeadStart | null = null;

  constructor(services: Services) {
    this.#services = services;
  }

  /** `next` names the job that would start now, if a slot were free. */
  async consider(next: () => string | undefined): Promise<void> {
    const { monitor, store } = this.#services;
    if (this.#ahead || !next()) return;
    const available = (await monitor.samples()).at(-1)?.ram_available_bytes ?? 0;
    const id = next();
    if (this.#ahead || !id || available < ROOM_BYTES) return;
    const job = store.jobs.get(id);
    // A parent's candidate may yet be repaired, and a trial is timed.
    const isSettled = job.contract.builds_on.length === 0 && !job.contract.trial;
    if (job.contract.sandbox && isSettled) this.#ahead = new HeadStart(this.#services, job);
  }

  /** This job's head start, if it has one. The caller must drop it. */
  take(id: string): HeadStart | null {
    const ahead = this.#ahead;
    if (ahead?.id !== id) return null;
    this.#ahead = null;
    return ahead;
  }

  async drop(id: string | undefined = this.#ahead?.id): Promise<void> {
    if (id) await this.take(id)?.drop();
  }
}
