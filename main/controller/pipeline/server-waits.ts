import { Fault } from '../../../shared/fault.ts';
import { formatDuration } from '../../../shared/format.ts';
import { patiently } from '../../models/busy.ts';
import type { Journal } from '../journal.ts';

/** A job's waits for a busy model server. Within an attempt they end with it; before one, each may be as long. */
export class ServerWaits {
  /** Whether the job's step says that it waits. */
  isPaused = false;
  readonly #journal: Journal;
  readonly #id: string;
  readonly #attemptMs: number;
  #attempt: { allowedMs: number; startedAt: number; pausedMs: number } | null = null;

  constructor(journal: Journal, id: string, attemptMs: number) {
    this.#journal = journal;
    this.#id = id;
    this.#attemptMs = attemptMs;
  }

  beginAttempt(allowedMs: number): void {
    this.#attempt = { allowedMs, startedAt: performance.now(), pausedMs: 0 };
  }

  /** For an attempt that ran out of time: the server's fault, if most of that time went to waiting for it. */
  blame(): Fault | null {
    const { pausedMs = 0, allowedMs = 0 } = this.#attempt ?? {};
    if (pausedMs <= allowedMs / 2) return null;
    const cause = `The model server was busy for ${formatDuration(pausedMs)} of the attempt's ${formatDuration(allowedMs)}.`;
    return new Fault('server-busy', 'infrastructure', cause, 'Retry once it is free, or raise limits.attempt_seconds.');
  }

  /** Runs `work`, and again after each pause, as the job's `step`. One wait is one line of the timeline. */
  through<T>(step: string, signal: AbortSignal, work: (isAgain: boolean) => Promise<T>): Promise<T> {
    const attempt = this.#attempt;
    const limitMs = attempt ? attempt.startedAt + attempt.allowedMs - performance.now() : this.#attemptMs;
    let isAgain = false;
    const onPause = (message: string, pauseMs: number): void => {
      if (isAgain) this.#journal.update(this.#id, { step: message });
      else this.#journal.record(this.#id, { step: message }, { type: 'waiting', message });
      if (attempt) attempt.pausedMs += pauseMs;
      isAgain = this.isPaused = true;
    };
    const tryOnce = (): Promise<T> => {
      this.isPaused = false;
      if (isAgain) this.#journal.update(this.#id, { step });
      return work(isAgain);
    };
    return patiently(tryOnce, { limitMs, signal, onPause });
  }
}
