import type { Peaks } from '../../shared/machine.ts';
import { type Facts, lowSince, trip } from './guards.ts';
import type { Watched } from './monitor.ts';
import type { Sensors } from './sensors.ts';

const UNKNOWN: Peaks = {
  host_bytes: null,
  gpu_bytes: null,
  model_bytes: null,
  sandbox_bytes: null,
  controller_bytes: null,
};

/** Asking after other processes costs more than reading the machine's totals, so it is done less often. */
const PROCESSES_MS = 900;

/** The guards and peaks of one piece of work. */
export class Watcher {
  readonly #watched: Watched;
  readonly #sensors: Sensors;
  readonly #asking = new Set<keyof Peaks>();
  #peaks = { ...UNKNOWN };
  #facts: Facts | null = null;
  #askedMs = Number.NEGATIVE_INFINITY;
  #lowSinceMs: number | null = null;
  #tripped = false;

  constructor(watched: Watched, sensors: Sensors) {
    this.#watched = watched;
    this.#sensors = sensors;
  }

  observe(facts: Facts, nowMs: number): void {
    this.#facts = facts;
    this.#raiseTotals();
    if (nowMs - this.#askedMs >= PROCESSES_MS) {
      this.#askedMs = nowMs;
      void this.#ask('sandbox_bytes', () => this.#watched.sandboxBytes());
      void this.#ask('model_bytes', async () => {
        const pid = this.#watched.modelPid();
        return pid === null ? null : this.#sensors.processBytes(pid);
      });
    }
    this.#lowSinceMs = lowSince(facts.ram, this.#lowSinceMs, nowMs);
    const fault = this.#tripped ? null : trip(facts, this.#watched.profile, nowMs - (this.#lowSinceMs ?? nowMs));
    if (!fault) return;
    this.#tripped = true;
    this.#watched.onTrip(fault);
  }

  takePeaks(): Peaks {
    // An attempt may fall between two samples.
    this.#raiseTotals();
    const peaks = this.#peaks;
    this.#peaks = { ...UNKNOWN };
    this.#askedMs = Number.NEGATIVE_INFINITY;
    return peaks;
  }

  #raiseTotals(): void {
    this.#raise('controller_bytes', process.memoryUsage.rss());
    this.#raise('host_bytes', this.#facts && this.#facts.ram.total - this.#facts.ram.available);
    if (!this.#watched.profile.remote) this.#raise('gpu_bytes', this.#facts?.gpu.vram?.used ?? null);
  }

  #raise(name: keyof Peaks, bytes: number | null): void {
    if (bytes !== null) this.#peaks[name] = Math.max(this.#peaks[name] ?? 0, bytes);
  }

  /** Never awaited: a sandbox that is slow to answer must not hold up the guards. A failed reading is unknown. */
  async #ask(name: keyof Peaks, read: () => Promise<number | null>): Promise<void> {
    if (this.#asking.has(name)) return;
    this.#asking.add(name);
    this.#raise(
      name,
      await Promise.resolve()
        .then(read)
        .catch(() => null),
    );
    this.#asking.delete(name);
  }
}
