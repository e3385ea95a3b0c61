// One opening prompt, in one form, and the replies to it.
import type { EditForm } from '../../shared/models.ts';
import type { Prompt, Reply } from '../models/model.ts';
import { type Attempt, endsOnGreen } from './attempt.ts';
import { type Answer, Conversation } from './conversation.ts';
import type { Excerpt } from './excerpt.ts';
import { askForFix, END_OF_CODE } from './instructions.ts';
import { openAttempt } from './opening.ts';
import type { Turn } from './reply/parse.ts';
import { Toolbox } from './tools/toolbox.ts';
import type { Workspace } from './workspace.ts';

const NO_TURN = { text: '', calls: [] };

export class Exchange {
  readonly form: EditForm;
  readonly toolbox: Toolbox;
  /** Each reply is a fresh try at the whole fix, and is taken back unless it is green. */
  readonly samples: boolean;
  readonly #opening: Prompt;
  #conversation: Conversation | null = null;
  #sample = 0;
  #stop: string | undefined;

  static async open(attempt: Attempt, workspace: Workspace, form: EditForm): Promise<Exchange> {
    const { prompt, shown } = await openAttempt(attempt, workspace, form);
    const exchange = new Exchange(form, prompt, new Toolbox(attempt, workspace, shown), endsOnGreen(attempt));
    // One file needs one code block, and what follows that is talk.
    if (exchange.samples && (await writable(attempt, shown)) === 1) exchange.#stop = END_OF_CODE;
    return exchange;
  }

  private constructor(form: EditForm, opening: Prompt, toolbox: Toolbox, isFix: boolean) {
    this.form = form;
    this.toolbox = toolbox;
    this.samples = form === 'functions' && isFix;
    this.#opening = opening;
  }

  get prompt(): Prompt {
    const prompt = this.#conversation?.prompt ?? this.#firstPrompt();
    return this.form === 'functions' ? { ...prompt, stop: this.#stop, sample: this.#sample } : prompt;
  }

  heard({ reasoning, text }: Reply): void {
    // A thought may hold code blocks too.
    if (reasoning || text.includes('<think')) this.#stop = undefined;
  }

  goOn(turn: Pick<Turn, 'text' | 'calls'>, answers: Answer[]): void {
    this.#conversation ??= new Conversation(this.#firstPrompt());
    this.#conversation.add(turn, answers);
  }

  /**
   * A small model that is shown its own wrong answer writes it again. A fresh try is likelier to differ, and costs no
   * reading, since the server still holds the prompt.
   */
  askAfresh(notes: string[]): void {
    const answers = notes.map((text) => ({ call: null, text }));
    if (!this.samples) this.goOn(NO_TURN, answers);
    if (this.form === 'functions') this.#sample++;
  }

  #firstPrompt(): Prompt {
    if (!this.samples) return this.#opening;
    const messages = this.#opening.messages.map((message) =>
      message.role === 'user' ? { ...message, content: `${message.content}\n${askForFix(this.#sample)}` } : message,
    );
    return { ...this.#opening, messages };
  }
}

async function writable({ judge }: Attempt, shown: Excerpt[]): Promise<number> {
  const refusals = await Promise.all(shown.map(({ path }) => judge.scope.refusal(path)));
  return refusals.filter((refusal) => !refusal).length;
}
