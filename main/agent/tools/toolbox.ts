import { type Action, Refusal } from '../action.ts';
import type { Attempt } from '../attempt.ts';
import type { Answer } from '../conversation.ts';
import { clip, type Excerpt } from '../excerpt.ts';
import type { Turn } from '../reply/parse.ts';
import type { Workspace } from '../workspace.ts';
import { Files } from './files.ts';
import { search } from './search.ts';

const MAX_READ_BYTES = 12_000;

/** What came of one reply's steps. */
export interface Effects {
  answers: Answer[];
  edited: boolean;
  /** A read or search showed something. */
  learned: boolean;
  /** A read or search had been made before, with the same result. */
  repeated: boolean;
  finished: boolean;
  gaveUp: string | null;
  /** Why the last refused step was refused. */
  refusal: string | null;
}

/** Carries out a reply's steps in order, and records each. One that is refused does not stop the others. */
export class Toolbox {
  readonly #attempt: Attempt;
  readonly #workspace: Workspace;
  readonly #files: Files;
  /** The last result of each read and search. */
  readonly #results = new Map<string, string>();

  constructor(attempt: Attempt, workspace: Workspace, shown: Excerpt[]) {
    this.#attempt = attempt;
    this.#workspace = workspace;
    // A byte for each token of room: one read takes about a third of it at most.
    this.#files = new Files(workspace, attempt.judge.scope, shown, Math.min(MAX_READ_BYTES, attempt.model.room));
  }

  async run(steps: Turn['steps']): Promise<Effects> {
    const effects: Effects = {
      answers: [],
      edited: false,
      learned: false,
      repeated: false,
      finished: false,
      gaveUp: null,
      refusal: null,
    };
    for (const { action, call } of steps) {
      const path = 'path' in action && action.path ? clip(action.path, 300) : null;
      try {
        const text = await this.#perform(action, effects);
        // Code that changes no definition was only quoted.
        if (!text && action.name === 'write_code') continue;
        if (text) effects.answers.push({ call, text });
        const note = action.name === 'search' ? clip(action.pattern, 200) : text.includes('\n') ? null : text || null;
        this.#attempt.emit({ type: 'tool', name: action.name, path, outcome: 'done', note });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        effects.refusal = clip(
          path && !error.message.includes(path) ? `${path}: ${error.message}` : error.message,
          4000,
        );
        effects.answers.push({ call, text: `Refused. ${effects.refusal}` });
        this.#attempt.emit({
          type: 'tool',
          name: action.name,
          path,
          outcome: 'refused',
          note: clip(error.message, 4000),
        });
      }
    }
    return effects;
  }

  async #perform(action: Action, effects: Effects): Promise<string> {
    const edited = (text: string): string => {
      effects.edited = true;
      return text;
    };
    const looked = (text: string): string => {
      const key = JSON.stringify(action);
      const known = this.#results.get(key) === text;
      this.#results.set(key, text);
      effects[known ? 'repeated' : 'learned'] = true;
      return known ? 'The same as before.' : text;
    };
    switch (action.name) {
      case 'read_file':
        return looked(await this.#files.read(action.path, action.range));
      case 'search':
        return looked(await search(this.#workspace, action.pattern, action.path, this.#attempt.signal));
      case 'edit_file':
        return edited(await this.#files.edit(action.path, action.edits));
      case 'write_file':
        return edited(await this.#files.write(action.path, action.content));
      case 'write_code': {
        const told = await this.#files.takeCode(action.path, action.code);
        return told && edited(told);
      }
      case 'move_file':
        return edited(await this.#files.move(action.path, action.to));
      case 'delete_file':
        return edited(await this.#files.delete(action.path));
      case 'finish':
        effects.finished = true;
        return '';
      case 'give_up':
        effects.gaveUp = action.reason;
        return '';
      case 'malformed':
        throw new Refusal(action.problem);
    }
  }
}
