import { type Action, isLook, OutOfScope, Refusal } from '../action.ts';
import type { Attempt } from '../attempt.ts';
import type { Answer } from '../conversation.ts';
import { isQuotation } from '../edit/whole-file.ts';
import { clip, type Excerpt, linesOf } from '../excerpt.ts';
import type { Step } from '../reply/parse.ts';
import type { Workspace } from '../workspace.ts';
import { Allowance } from './allowance.ts';
import { hasFailed, printedFiles, reportOf, runCommand } from './command.ts';
import { brokenFiles, brokenJson } from './damage.ts';
import { Files } from './files.ts';
import { meantPath } from './paths.ts';
import { search } from './search.ts';
import { Seen } from './seen.ts';

/** Two runs of the same tests differ in these alone. */
const DURATION = /\b\d+(?:\.\d+)? ?m?s\b/g;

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
  /** A read, a search or a command that changed nothing showed something. */
  learned: boolean;
  /** Such a look had been made before, with the same result. */
  repeated: boolean;
  /** The last thing that it did was to look, so it means to go on. A command after an edit only checks that edit. */
  looksOn: boolean;
  finished: boolean;
  gaveUp: string | null;
  /** Without those that only repeated another step, and so lost nothing. */
  refused: Refused[];
}

/** What the steps of one reply share. */
interface Work {
  files: Files;
  allowance: Allowance;
  effects: Effects;
  /** A command failed, which the model could not know when it said that it had finished. */
  hasFailed: boolean;
}

function pathOf(action: Action): string | null {
  return 'path' in action && action.path ? clip(action.path, 300) : null;
}

/** Carries out a reply's steps in order, and records each. One that is refused does not stop the others. */
export class Toolbox {
  readonly #attempt: Attempt;
  readonly #workspace: Workspace;
  readonly #asked: Set<string>;
  /** The last result of each look. */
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

  /** `room` is how many tokens the conversation has left. */
  async run(steps: Step[], room = this.#attempt.model.room): Promise<Effects> {
    const [workspace, before] = [this.#workspace, this.#workspace.copy()];
    this.#before = { workspace: before, seen: this.#seen.copy() };
    const setting = { workspace, before, seen: this.#seen, asked: this.#asked };
    const files = new Files(setting, this.#attempt.judge.scope);
    const allowance = new Allowance(room, steps.filter(({ action }) => isLook(action) || action.name === 'run').length);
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
    const work = { files, allowance, effects, hasFailed: false };
    for (const { action, call } of steps) await this.#step({ action: this.#withPaths(action), call }, work);
    effects.finished &&= !work.hasFailed;
    for (const path of await brokenFiles(before, workspace)) {
      workspace.restore(before, path);
      const action: Action = { name: 'edit_file', path, edits: [] };
      this.#refuse({ action, call: null }, new Refusal(brokenJson(path)), effects);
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

  async #step(step: Step, work: Work): Promise<void> {
    const [{ action, call }, { effects }] = [step, work];
    try {
      const text = await this.#perform(action, work);
      // Code that changes nothing was only quoted.
      if (!text && action.name === 'write_code') return;
      if (text) effects.answers.push({ call, text });
      const note = action.name === 'search' ? clip(action.pattern, 200) : text.includes('\n') ? null : text || null;
      if (action.name !== 'run')
        this.#attempt.emit({ type: 'tool', name: action.name, path: pathOf(action), outcome: 'done', note });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#refuse(step, error, effects);
    }
    effects.looksOn = action.name === 'run' ? effects.edits.length === 0 : isLook(action);
  }

  #refuse({ action, call }: Step, refusal: Refusal, effects: Effects): void {
    effects.answers.push({ call, text: `Refused. ${this.#record(action, refusal, effects)}` });
  }

  /** Returns the reason, in words for the model. */
  #record(action: Action, refusal: Refusal, effects: Effects): string {
    const [path, { message }] = [pathOf(action), refusal];
    const why = clip(path && !message.includes(path) ? `${path}: ${message}` : message, 4000);
    effects.refused.push({ action, path, why, isMiswritten: !isLook(action) && !(refusal instanceof OutOfScope) });
    this.#attempt.emit({ type: 'tool', name: action.name, path, outcome: 'refused', note: clip(message, 4000) });
    return why;
  }

  /** Models often give one change twice, such as an edit and then its diff. The second is refused, and loses nothing. */
  async #isLoss(action: Action, changed: string[]): Promise<boolean> {
    if (action.name === 'run') return changed.length === 0;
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

  /** The answer to a look, unless the model has had that very answer. */
  #looked(action: Action, text: string, effects: Effects): string {
    const [key, result] = [JSON.stringify(action), action.name === 'run' ? text.replace(DURATION, '') : text];
    const known = this.#results.get(key) === result;
    this.#results.set(key, result);
    effects[known ? 'repeated' : 'learned'] = true;
    return known ? 'The same as before.' : text;
  }

  /** One that changes files is an edit, and any other a look. */
  async #command(action: Action & { name: 'run' }, bytes: number, work: Work): Promise<string> {
    const [{ shell, signal, emit }, { files, effects }, workspace] = [this.#attempt, work, this.#workspace];
    if (!shell) {
      work.hasFailed = true;
      throw new OutOfScope('There is no shell here.');
    }
    const ran = await runCommand(action.command, { shell, workspace, files, seen: this.#seen, signal });
    const { status, output, changed, refused } = ran;
    const note = clip(action.command, 4000);
    emit({
      type: 'tool',
      name: 'run',
      path: null,
      outcome: 'done',
      note,
      ran: { status, output, changed: changed.length },
    });
    for (const [path, why] of refused)
      this.#record({ name: 'edit_file', path, edits: [] }, new OutOfScope(why), effects);
    work.hasFailed ||= hasFailed(ran);
    if (changed.length > 0) effects.edits.push(action);
    const report = reportOf(ran, bytes);
    for (const path of await printedFiles(workspace, action.command, report)) this.#seen.whole(path);
    return changed.length + refused.size > 0 ? report : this.#looked(action, report, effects);
  }

  async #perform(action: Action, work: Work): Promise<string> {
    const { files, effects, allowance } = work;
    const edited = (text: string): string => {
      if (text) effects.edits.push(action);
      return text;
    };
    const look = (show: (bytes: number) => Promise<string>): Promise<string> =>
      allowance.spend(async (bytes) => this.#looked(action, await show(bytes), effects));
    switch (action.name) {
      case 'read_file':
        return look((bytes) => files.read(action.path, action.range, bytes));
      case 'search':
        return look(() => search(this.#workspace, action.pattern, action.path, this.#attempt.signal));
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
        return allowance.spend((bytes) => this.#command(action, bytes, work));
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
