import { numbered } from '../models/calls.ts';
import type { Message, Prompt, ToolSchema } from '../models/model.ts';
import type { Turn } from './reply/parse.ts';

/** What the model is told about one step of its reply, or with no `call`, about the reply as a whole. */
export interface Answer {
  call: number | null;
  text: string;
}

/** A prompt that only grows at the end, in an order of roles that every chat template takes. */
export class Conversation {
  /** The second gear may add to them. */
  tools: ToolSchema[];
  readonly #messages: Message[];
  #calls = 0;

  constructor(opening: Prompt) {
    this.#messages = [...opening.messages];
    this.tools = opening.tools;
  }

  get prompt(): Prompt {
    return { messages: [...this.#messages], tools: this.tools };
  }

  add(turn: Pick<Turn, 'text' | 'calls'>, answers: Answer[]): void {
    const calls = turn.calls.map((call) => numbered(call, ++this.#calls));
    const textFor = (call: number | null): string[] =>
      answers.flatMap((answer) => (answer.call === call ? answer.text : []));
    const last = this.#messages.at(-1);
    if (last && !turn.text && calls.length === 0) {
      // Templates refuse an empty turn, and a small model would repeat any stand-in for one.
      this.#messages.splice(-1, 1, { ...last, content: [last.content, ...textFor(null)].join('\n') });
      return;
    }
    this.#messages.push({ role: 'assistant', content: turn.text, calls });
    if (calls.length === 0) this.#messages.push({ role: 'user', content: textFor(null).join('\n') });
    // Some templates reject a user message after a result, so the last result carries all else.
    for (const [index, { id, name }] of calls.entries()) {
      const own = textFor(index).join('\n') || 'See the other results.';
      const content = [own, ...(index === calls.length - 1 ? textFor(null) : [])].join('\n');
      this.#messages.push({ role: 'tool', content, callId: id, name });
    }
  }
}
