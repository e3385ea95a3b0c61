// An attempt has room for as long as it gets somewhere.
import { plural } from '../../shared/format.ts';
import { type Attempt, endsOnGreen } from './attempt.ts';
import { hasFailed, type Round } from './round.ts';

/** What may be spent between one step forward and the next: 30 looks, or 10 tries that fail. */
const PATIENCE = 30;
const COST_OF_FAILURE = 3;
/** From here on the model hears how many replies are left. */
const FEW_REPLIES = 4;

export class Progress {
  readonly #attempt: Attempt;
  readonly #startMs: number;
  readonly #touched = new Set<string>();
  /** Of the tries since the checks were last green. */
  #nearest: number;
  #patience = PATIENCE;
  #replies = 0;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
    this.#startMs = attempt.model.left().ms;
    this.#nearest = endsOnGreen(attempt) ? attempt.judge.baselineDistance : Infinity;
  }

  /** A task that states its number of requests gets them all. */
  get hasStalled(): boolean {
    return this.#patience <= 0 && this.#attempt.task.limits.requests === undefined;
  }

  note(round: Round, isKept: boolean): void {
    const { effects, feedback, revisited } = round;
    const changed = isKept && !revisited ? effects.changed : [];
    // A change across many files is red until its last.
    const isWider = changed.some((path) => !this.#touched.has(path));
    for (const path of changed) this.#touched.add(path);
    this.#replies++;
    if (changed.length > 0 && feedback && (feedback.green || feedback.distance < this.#nearest)) {
      this.#nearest = feedback.green ? Infinity : feedback.distance;
      this.#patience = PATIENCE;
    } else this.#patience -= hasFailed(round) && !isWider ? COST_OF_FAILURE : 1;
  }

  /** A reply was cut off, or looped. */
  noteLoss(): void {
    this.#replies++;
    this.#patience -= COST_OF_FAILURE;
  }

  /** For the model, as it begins to investigate. */
  get room(): string {
    const { requests, ms } = this.#attempt.model.left();
    return `You have at most ${requests} more replies and ${plural(Math.ceil(ms / 60_000), 'minute')}.`;
  }

  /** For the model. Empty while the end is far off. */
  get warning(): string {
    const { model, task } = this.#attempt;
    const { requests, ms } = model.left();
    const inTime = Math.floor(ms / Math.max(1, (this.#startMs - ms) / this.#replies));
    const left = Math.min(requests, Math.max(1, inTime));
    if (left === 1) return 'This is your last reply. Make the change now.';
    if (left > 0 && left <= FEW_REPLIES) return `You have ${left} replies left.`;
    const isStalling = this.#patience <= FEW_REPLIES && task.limits.requests === undefined;
    return isStalling ? 'The work is no nearer to done. It will be stopped unless your next change helps.' : '';
  }
}
