// What a model has found out, kept short enough to outlast its conversation. It costs no request.
import type { Action } from './action.ts';
import { clip } from './excerpt.ts';
import type { Round } from './round.ts';

const MOST_CHARACTERS = 2400;
const MOST_FILES = 6;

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

  add({ turn, effects, feedback }: Round, isKept: boolean): void {
    const actions = turn.steps.map(({ action }) => action);
    this.#read.push(...actions.flatMap((action) => (action.name === 'read_file' ? action.path : [])));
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
