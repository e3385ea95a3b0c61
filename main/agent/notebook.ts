// What a model has found out, kept short enough to outlast its conversation. It costs no request.
import type { Action } from './action.ts';
import { clip } from './excerpt.ts';
import type { Round } from './round.ts';
import { headAndTail } from './tools/command.ts';

const MOST_CHARACTERS = 2400;
const MOST_FILES = 6;
const LEAST_ANSWER = 100;

/** What it wrote before its first step, which is where a model says what it has concluded. */
function thoughtIn(text: string): string {
  const [prose = ''] = text.split(/^(?:\S*\n<{5,}|```|\*\*\* |--- |(?:READ|GREP|RUN|MOVE|DELETE|DONE)\b)/m);
  return clip(prose.trim().replace(/\s+/g, ' '), 400);
}

function lookIn(action: Action): string[] {
  if (action.name === 'search') return [`searched for ${clip(action.pattern, 80)}`];
  if (action.name === 'run') return [`ran ${clip(action.command.replace(/\s+/g, ' '), 120)}`];
  return action.name === 'read_file' ? [`read ${action.path}`] : [];
}

export class Notebook {
  readonly commands: string[] = [];
  #findings: string[] = [];
  readonly #entries: string[] = [];
  readonly #read: string[] = [];

  /** The files that were read last. */
  get looked(): string[] {
    return [...new Set(this.#read.toReversed())].slice(0, MOST_FILES);
  }

  /** The latest entries that fit. */
  get learned(): string {
    let room = MOST_CHARACTERS;
    const fits = (entry: string): boolean => {
      room -= entry.length;
      return room >= 0;
    };
    const latest = this.#entries.toReversed().filter(fits).reverse();
    return latest.length > 0 ? ['Your work so far:', ...latest].join('\n') : '';
  }

  /** The answers to the last reply, which are what did not fit. What a short one leaves goes to the longer ones. */
  unseen(characters: number): string {
    if (characters < LEAST_ANSWER * this.#findings.length) return '';
    const lengths = this.#findings.map(({ length }) => length).sort((a, b) => a - b);
    let [left, share] = [characters, 0];
    for (const [index, length] of lengths.entries()) {
      share = Math.floor(left / (lengths.length - index));
      if (length > share) break;
      left -= length;
    }
    const answers = this.#findings.map((text) => headAndTail(text, share));
    return answers.length > 0 ? ['Your last reply gave:', ...answers].join('\n') : '';
  }

  add({ turn, effects, feedback }: Round, isKept: boolean): void {
    const actions = turn.steps.map(({ action }) => action);
    this.#read.push(...actions.flatMap((action) => (action.name === 'read_file' ? action.path : [])));
    this.commands.push(...actions.flatMap((action) => (action.name === 'run' ? action.command : [])));
    this.#findings = effects.findings;
    const deeds = actions.flatMap(lookIn);
    if (effects.changed.length > 0) {
      const failure = feedback?.report.split('\n').slice(0, 3).join(' ').replace(/\s+/g, ' ');
      const outcome = failure ? `, which gave: ${clip(failure, 200)}` : '';
      deeds.push(`${isKept ? 'changed' : 'tried a change to'} ${effects.changed.join(', ')}${outcome}`);
    }
    const thought = thoughtIn(turn.text);
    const entry = [thought && `You said: ${thought}`, deeds.length > 0 && `You ${clip(deeds.join('; '), 500)}`];
    if (entry.some(Boolean)) this.#entries.push(`- ${entry.filter(Boolean).join(' ')}`);
  }
}
