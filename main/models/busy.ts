import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../../shared/fault.ts';
import { formatDuration, oneLine } from '../../shared/format.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

/** The server did no work, and asks to be tried again later. */
export class Busy extends Fault {
  readonly status: number;
  /** Its status and its own words. */
  readonly answer: string;
  /** The pause that it asked for; 0 if it named none. */
  readonly retryAfterMs: number;

  constructor(status: number, words: string, retryAfterMs = 0) {
    const answer = oneLine(`${status} ${words}`, 100);
    const until = retryAfterMs > 0 ? `, and asks for a pause of ${formatDuration(retryAfterMs)}` : '';
    super('server-busy', 'infrastructure', `The model server is busy (${answer})${until}.`, 'Retry once it is free.');
    this.status = status;
    this.answer = answer;
    this.retryAfterMs = retryAfterMs;
  }
}

export interface Patience {
  limitMs: number;
  signal?: AbortSignal;
  /** Before each pause. It may throw, which ends the wait. */
  onPause?(message: string, pauseMs: number): void;
}

/** Tries `work` until its server is not busy. Throws the last `Busy` as soon as a pause would pass the limit. */
export async function patiently<T>(work: () => Promise<T>, { limitMs, signal, onPause }: Patience): Promise<T> {
  const until = performance.now() + limitMs;
  for (let backoffMs = FIRST_PAUSE_MS; ; backoffMs = Math.min(2 * backoffMs, LONGEST_PAUSE_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Busy)) throw error;
      const pauseMs = Math.max(backoffMs, error.retryAfterMs);
      if (performance.now() + pauseMs >= until) throw error;
      onPause?.(`Waiting for the model server (${error.answer}; next try in ${formatDuration(pauseMs)})`, pauseMs);
      await sleep(pauseMs, null, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}
