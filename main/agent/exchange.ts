// One opening prompt, in one form, and the replies to it.
import type { EditForm } from '../../shared/models.ts';
import type { Prompt, Reply } from '../models/model.ts';
import type { Attempt } from './attempt.ts';
import { type Answer, Conversation } from './conversation.ts';
import type { Excerpt } from './excerpt.ts';
import { openAttempt } from './opening.ts';
import type { Turn } from './reply/parse.ts';
import { Toolbox } from './tools/toolbox.ts';
import type { Workspace } from './workspace.ts';

const NO_TURN = { text: '', calls: [] };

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
  readonly #opening: Prompt;
  readonly #sampler: Sampler | null;
  #conversation: Conversation | null = null;
  #sample = 0;

  static async open(attempt: Attempt, workspace: Workspace, form: EditForm, choose: ChooseSampler): Promise<Exchange> {
    const { prompt, shown } = await openAttempt(attempt, workspace, form);
    return new Exchange(form, prompt, new Toolbox(attempt, workspace, shown), await choose(attempt, form, shown));
  }

  private constructor(form: EditForm, opening: Prompt, toolbox: Toolbox, sampler: Sampler | null) {
    this.form = form;
    this.toolbox = toolbox;
    this.#opening = opening;
    this.#sampler = sampler;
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

  goOn(turn: Pick<Turn, 'text' | 'calls'>, answers: Answer[]): void {
    this.#conversation ??= new Conversation(this.#firstPrompt());
    this.#conversation.add(turn, answers);
  }

  /** Asks again without showing the model its last reply. A sample is not told the notes either. */
  askAfresh(notes: string[]): void {
    const answers = notes.map((text) => ({ call: null, text }));
    if (!this.samples) this.goOn(NO_TURN, answers);
    if (this.form === 'functions') this.#sample++;
  }

  #firstPrompt(): Prompt {
    return this.#sampler?.opening(this.#opening, this.#sample) ?? this.#opening;
  }
}
