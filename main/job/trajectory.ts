import type { Message, StoredPrompt } from '../../shared/prompts.ts';
import type { Prompt } from '../models/model.ts';
import type { PromptStore } from '../store/prompt-store.ts';

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The length of the whole lines with which both begin, if that is most of the earlier message. */
function sharedLines(earlier: Message | undefined, later: Message | undefined): number {
  if (!earlier || !later) return 0;
  const [old, text] = [`${earlier.content}\n`, later.content];
  let length = 0;
  while (length < text.length && old[length] === text[length]) length++;
  const lines = text.slice(0, length).lastIndexOf('\n') + 1;
  return lines * 2 >= old.length ? lines : 0;
}

/** A prompt as what it adds to the one before it. */
export function storedAs(request: number, { messages, tools }: Prompt, last?: Prompt): StoredPrompt {
  const differs = messages.findIndex((message, index) => !isSame(message, last?.messages[index]));
  const kept = differs < 0 ? messages.length : differs;
  const characters = sharedLines(last?.messages[kept], messages[kept]);
  return {
    request,
    kept: { messages: kept, characters },
    messages: messages
      .slice(kept)
      .map((message, index) => (index === 0 ? { ...message, content: message.content.slice(characters) } : message)),
    tools: isSame(tools, last?.tools) ? null : tools,
  };
}

/** Keeps a job's prompts exactly as they go out, and so with secrets masked. The replies are in its events. */
export class Trajectory {
  readonly #store: PromptStore;
  readonly #job: string;
  #last: Prompt | undefined;

  constructor(store: PromptStore, job: string) {
    this.#store = store;
    this.#job = job;
  }

  add(request: number, prompt: Prompt): void {
    this.#store.add(this.#job, storedAs(request, prompt, this.#last));
    this.#last = prompt;
  }
}
