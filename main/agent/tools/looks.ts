// The answers to one reply's reads, searches and commands.
import type { Action } from '../action.ts';
import { clip, type Excerpt, linesOf } from '../excerpt.ts';
import type { Step } from '../reply/parse.ts';
import type { Workspace } from '../workspace.ts';
import type { Shown } from './read.ts';
import type { Seen } from './seen.ts';

const MAX_BYTES = { look: 12_000, reply: 48_000 };
/** Kept for each look that is still to come, so that the last is not starved by the first. */
const RESERVE = 2000;
/** However little room is left, a look shows something. */
const LEAST_BYTES = 400;
/** Two runs of the same tests differ in these alone. */
const DURATION = /\b\d+(?:\.\d+)? ?m?s\b/g;

function titleOf(action: Action): string | null {
  if (action.name === 'read_file') return `READ ${action.path}`;
  return action.name === 'search' ? `GREP ${action.pattern}` : action.name === 'run' ? `RUN ${action.command}` : null;
}

export class Looks {
  readonly #seen: Seen;
  readonly #areSeveral: boolean;
  readonly #excerpts: Excerpt[] = [];
  #bytes: number;
  #toCome: number;

  /** The answers get a byte for each token of `room` between them, which comes to about a third of it. */
  constructor(steps: Step[], room: number, seen: Seen) {
    this.#seen = seen;
    this.#bytes = Math.min(MAX_BYTES.reply, room);
    this.#toCome = steps.filter(({ action }) => titleOf(action) !== null).length;
    this.#areSeveral = this.#toCome > 1;
  }

  /** The next look's share, in bytes. What it leaves unused goes to the later ones. */
  share(): number {
    const looks = Math.max(1, this.#toCome--);
    const share = Math.max(LEAST_BYTES, this.#bytes / looks, this.#bytes - RESERVE * (looks - 1));
    return Math.floor(Math.min(MAX_BYTES.look, share));
  }

  /** Whether the model has had this very answer to this very look. */
  isRepeated(action: Action, { text }: Shown): boolean {
    return this.#seen.answered(JSON.stringify(action), action.name === 'run' ? text.replace(DURATION, '') : text);
  }

  /** Answers to a reply's text come in one message, where each must say what it answers. Code is headed by its path. */
  answer({ action, call }: Step, { text, excerpts }: Shown, isRepeated: boolean): string {
    const isTitled = this.#areSeveral && call === null && (isRepeated || action.name !== 'read_file');
    const title = isTitled ? `> ${clip(titleOf(action)?.split('\n')[0] ?? '', 60)}\n` : '';
    const answer = title + (isRepeated ? 'The same as before.' : text);
    this.#bytes -= answer.length;
    this.#excerpts.push(...excerpts);
    return answer;
  }

  /** The model sees the answers only after its reply, and by then a later step may have changed what they show. */
  async deliver(workspace: Workspace): Promise<void> {
    for (const excerpt of this.#excerpts) {
      const now = workspace.has(excerpt.path) ? linesOf(await workspace.read(excerpt.path)) : null;
      if (now?.join('\n') === excerpt.lines.join('\n')) this.#seen.shown(excerpt);
    }
  }
}
