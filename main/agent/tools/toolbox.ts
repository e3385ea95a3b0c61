import { type Action, isLook, OutOfScope, Refusal } from '../action.ts';
import type { Attempt } from '../attempt.ts';
import type { Answer } from '../conversation.ts';
import { isQuotation } from '../edit/whole-file.ts';
import { clip, type Excerpt, linesOf } from '../excerpt.ts';
import type { Step } from '../reply/parse.ts';
import type { Workspace } from '../workspace.ts';
import { brokenFiles } from './damage.ts';
import { Files } from './files.ts';
import { meantPath } from './paths.ts';
import { search } from './search.ts';
import { Seen } from './seen.ts';

const MAX_READ_BYTES = 12_000;

/** A step that was not carried out. */
export interface Refused {
  action: Action;
  path: string | null;
  why: string;
  /** The fault lay in how an edit was written. */
  isMiswritten: boolean;
}

/** What came of one reply's steps. */
export interface Effects {
  answers: Answer[];
  /** The steps that changed a file. */
  edits: Action[];
  /** The files that those changed. */
  changed: string[];
  /** A read or search showed something. */
  learned: boolean;
  /** A read or search had been made before, with the same result. */
  repeated: boolean;
  /** The last thing that it did was to read or search, so it means to go on. */
  looksOn: boolean;
  finished: boolean;
  gaveUp: string | null;
  /** Without those that only repeated another step, and so lost nothing. */
  refused: Refused[];
}

function pathOf(action: Action): string | null {
  return 'path' in action && action.path ? clip(action.path, 300) : null;
}

/** Carries out a reply's steps in order, and records each. One that is refused does not stop the others. */
export class Toolbox {
  readonly #attempt: Attempt;
  readonly #workspace: Workspace;
  readonly #asked: Set<string>;
  /** The last result of each read and search. */
  readonly #results = new Map<string, string>();
  #seen = new Seen();
  #before: { workspace: Workspace; seen: Seen };

  constructor(attempt: Attempt, workspace: Workspace, shown: Excerpt[]) {
    const { task, head, judge } = attempt;
    this.#attempt = attempt;
    this.#workspace = workspace;
    this.#asked = new Set([task.objective, head?.report, judge.baselineReport].join(' ').match(/\w+/g));
    for (const excerpt of shown) this.#seen.shown(excerpt);
    this.#before = { workspace: workspace.copy(), seen: this.#seen.copy() };
  }

  async run(steps: Step[]): Promise<Effects> {
    const [workspace, before] = [this.#workspace, this.#workspace.copy()];
    this.#before = { workspace: before, seen: this.#seen.copy() };
    const { judge, model } = this.#attempt;
    const setting = { workspace, before, seen: this.#seen, asked: this.#asked };
    // A byte for each token of room: one read takes about a third of it at most.
    const files = new Files(setting, judge.scope, Math.min(MAX_READ_BYTES, model.room));
    const effects: Effects = {
      answers: [],
      edits: [],
      changed: [],
      learned: false,
      repeated: false,
      looksOn: false,
      finished: false,
      gaveUp: null,
      refused: [],
    };
    for (const { action, call } of steps) await this.#step({ action: this.#withPaths(action), call }, files, effects);
    for (const path of await brokenFiles(before, workspace)) {
      workspace.restore(before, path);
      const action: Action = { name: 'edit_file', path, edits: [] };
      const refusal = new Refusal(`${path} would no longer be valid JSON, so it stays as it was.`);
      this.#refuse({ action, call: null }, refusal, effects);
      effects.edits = effects.edits.filter((edit) => pathOf(edit) !== path);
    }
    effects.changed = workspace.differences(before);
    const losses = await Promise.all(effects.refused.map(({ action }) => this.#isLoss(action, effects.changed)));
    effects.refused = effects.refused.filter((_, index) => losses[index]);
    return effects;
  }

  /** Puts the files back as they were before the last reply. */
  undo(): void {
    const { workspace: before, seen } = this.#before;
    for (const path of this.#workspace.differences(before)) this.#workspace.restore(before, path);
    this.#seen = seen.copy();
  }

  #withPaths(action: Action): Action {
    const meant = (path: string): string => meantPath(this.#workspace, path);
    if (action.name === 'move_file') return { ...action, path: meant(action.path), to: meant(action.to) };
    return 'path' in action && action.path ? { ...action, path: meant(action.path) } : action;
  }

  async #step(step: Step, files: Files, effects: Effects): Promise<void> {
    const { action, call } = step;
    try {
      const text = await this.#perform(action, files, effects);
      // Code that changes nothing was only quoted.
      if (!text && action.name === 'write_code') return;
      if (text) effects.answers.push({ call, text });
      const note = action.name === 'search' ? clip(action.pattern, 200) : text.includes('\n') ? null : text || null;
      this.#attempt.emit({ type: 'tool', name: action.name, path: pathOf(action), outcome: 'done', note });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#refuse(step, error, effects);
    }
    effects.looksOn = isLook(action);
  }

  #refuse({ action, call }: Step, refusal: Refusal, effects: Effects): void {
    const [path, { message }] = [pathOf(action), refusal];
    const why = clip(path && !message.includes(path) ? `${path}: ${message}` : message, 4000);
    effects.refused.push({ action, path, why, isMiswritten: !isLook(action) && !(refusal instanceof OutOfScope) });
    effects.answers.push({ call, text: `Refused. ${why}` });
    this.#attempt.emit({ type: 'tool', name: action.name, path, outcome: 'refused', note: clip(message, 4000) });
  }

  /** Models often give one change twice, such as an edit and then its diff. The second is refused, and loses nothing. */
  async #isLoss(action: Action, changed: string[]): Promise<boolean> {
    const edits = action.name === 'edit_file' ? action.edits.filter((edit) => edit.oldText !== edit.newText) : [];
    if (action.name === 'edit_file' && action.edits.length > 0 && edits.length === 0) return changed.length === 0;
    const texts = action.name === 'write_code' ? [action.code] : edits.map(({ newText }) => newText.split('\n'));
    const linesIn = async (tree: Workspace, path: string): Promise<string[]> =>
      tree.has(path) ? linesOf(await tree.read(path)) : [];
    for (const path of changed.filter((path) => texts.length > 0 && path === (pathOf(action) ?? path))) {
      const [old, now] = [await linesIn(this.#before.workspace, path), await linesIn(this.#workspace, path)];
      if (texts.every((text) => isQuotation(now, text) && !isQuotation(old, text))) return false;
    }
    return true;
  }

  async #perform(action: Action, files: Files, effects: Effects): Promise<string> {
    const edited = (text: string): string => {
      if (text) effects.edits.push(action);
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
        return looked(await files.read(action.path, action.range));
      case 'search':
        return looked(await search(this.#workspace, action.pattern, action.path, this.#attempt.signal));
      case 'edit_file':
        return edited(await files.edit(action.path, action.edits));
      case 'write_file':
        return edited(await files.write(action.path, action.content));
      case 'write_code':
        return edited(await files.takeCode(action));
      case 'move_file':
        return edited(await files.move(action.path, action.to));
      case 'delete_file':
        return edited(await files.delete(action.path));
      case 'run':
        throw new Refusal('There is no shell here.');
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
