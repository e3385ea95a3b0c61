// One opening prompt, in one form, and the replies to it.
import type { EditForm } from '../../shared/models.ts';
import type { Prompt, Reply } from '../models/model.ts';
import type { Attempt } from './attempt.ts';
import { type Answer, Conversation } from './conversation.ts';
import type { Excerpt } from './excerpt.ts';
import { howToCheck, teachLooking } from './instructions.ts';
import { openAttempt } from './opening.ts';
import type { Progress } from './progress.ts';
import { parseReply, type Turn } from './reply/parse.ts';
import { meantPath } from './tools/paths.ts';
import { Toolbox } from './tools/toolbox.ts';
import type { Workspace } from './workspace.ts';

const NO_TURN = { text: '', calls: [] };

type Opening = Awaited<ReturnType<typeof openAttempt>>;

/** Makes each reply a fresh try at the whole task. */
export interface Sampler {
  opening(prompt: Prompt, sample: number): Prompt;
  /** Where the next reply is to be stopped. */
  stop(): string | undefined;
  heard(reply: Reply): void;
}

/** Null where the replies should build on each other. */
export type ChooseSampler = (attempt: Attempt, form: EditForm, shown: Excerpt[]) => Promise<Sampler | null>;

export class Exchange {
  readonly form: EditForm;
  readonly toolbox: Toolbox;
  readonly #attempt: Attempt;
  readonly #workspace: Workspace;
  readonly #opening: Opening;
  readonly #sampler: Sampler | null;
  #conversation: Conversation | null = null;
  #investigates = false;
  #sample = 0;
  #lastReport: string | undefined;

  static async open(attempt: Attempt, workspace: Workspace, form: EditForm, choose: ChooseSampler): Promise<Exchange> {
    const opening = await openAttempt(attempt, workspace, form);
    return new Exchange(attempt, workspace, form, opening, await choose(attempt, form, opening.shown));
  }

  private constructor(
    attempt: Attempt,
    workspace: Workspace,
    form: EditForm,
    opening: Opening,
    sampler: Sampler | null,
  ) {
    this.form = form;
    this.toolbox = new Toolbox(attempt, workspace, opening.shown);
    this.#attempt = attempt;
    this.#workspace = workspace;
    this.#opening = opening;
    this.#sampler = sampler;
  }

  /** There is more in the prompt than its opening. */
  get hasGrown(): boolean {
    return this.#conversation !== null;
  }

  /** Each reply is taken back unless it is green. */
  get samples(): boolean {
    return this.#sampler !== null;
  }

  get prompt(): Prompt {
    const prompt = this.#conversation?.prompt ?? this.#firstPrompt();
    return this.form === 'functions' ? { ...prompt, stop: this.#sampler?.stop(), sample: this.#sample } : prompt;
  }

  heard(reply: Reply): void {
    this.#sampler?.heard(reply);
  }

  read(reply: Reply): Turn {
    const workspace = this.#workspace;
    return parseReply(reply, (path) => workspace.has(meantPath(workspace, path)));
  }

  /** A copy of the files, on which a reply can be tried without a trace in the timeline. */
  aside(): { toolbox: Toolbox; workspace: Workspace } {
    const workspace = this.#workspace.copy();
    return { workspace, toolbox: new Toolbox({ ...this.#attempt, emit() {} }, workspace, this.#opening.shown) };
  }

  /**
   * The second gear, for a task that one reply did not finish: what the model should hear of looking round and of what
   * is left. One that writes only whole functions could use neither.
   */
  investigate({ room, warning }: Pick<Progress, 'room' | 'warning'>): string[] {
    if (this.form === 'functions') return [];
    if (this.#investigates) return [warning];
    this.#investigates = true;
    const { lesson, tools } = teachLooking(this.form, this.#opening.prompt);
    this.#converse().tools = tools;
    return [lesson, howToCheck(this.#attempt), warning || room];
  }

  /** Takes the failure that the model is about to hear of. True if it is the last one again, and so need not be sent. */
  repeats(report: string | undefined): boolean {
    const isSame = !!report && report === this.#lastReport && this.form !== 'functions';
    this.#lastReport = report;
    return isSame;
  }

  goOn(turn: Pick<Turn, 'text' | 'calls'>, answers: Answer[]): void {
    this.#converse().add(turn, answers);
  }

  /** Asks again without showing the model its last reply. A sample is not told the notes either. */
  askAfresh(notes: string[]): void {
    const answers = notes.map((text) => ({ call: null, text }));
    if (!this.samples) this.goOn(NO_TURN, answers);
    if (this.form === 'functions') this.#sample++;
  }

  #converse(): Conversation {
    this.#conversation ??= new Conversation(this.#firstPrompt());
    return this.#conversation;
  }

  #firstPrompt(): Prompt {
    const { prompt } = this.#opening;
    return this.#sampler?.opening(prompt, this.#sample) ?? prompt;
  }
}
