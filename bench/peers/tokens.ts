// One rendering (ChatML, tools first) and one tokenizer (o200k_base) for every agent's requests.
import { createRequire } from 'node:module';
import { fromNpm } from '../../test/support/npm-program.ts';

export interface ChatRequest {
  tools?: object[];
  messages: { role: string; content?: string | { text: string }[] | null; tool_calls?: { function: object }[] }[];
}

const { encode } = createRequire(await fromNpm('gpt-tokenizer', '4.1.2'))('gpt-tokenizer');

function tokens({ tools = [], messages }: ChatRequest): number[] {
  const turns = messages.map(({ role, content, tool_calls }) => {
    const text = Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? '');
    return `${role}\n${text}${(tool_calls ?? []).map((call) => JSON.stringify(call.function)).join('\n')}`;
  });
  // The two marks around a turn are one token each, as in a model that was trained on them.
  const [start, end] = [-1, -2];
  return [
    ...encode(tools.map((tool) => JSON.stringify(tool)).join('\n')),
    ...turns.flatMap((turn) => [start, ...encode(turn), end]),
  ];
}

function sharedStart(a: number[], b: number[]): number {
  const differs = a.findIndex((token, index) => token !== b[index]);
  return differs < 0 ? a.length : differs;
}

export function promptTokens(requests: ChatRequest[]): number {
  return requests.reduce((sum, request) => sum + tokens(request).length, 0);
}

/** What a perfect prefix cache must still read. It holds `earlier`, every request so far and the model's own replies. */
export function uncachedTokens(requests: ChatRequest[], earlier: ChatRequest[] = []): number {
  const held = earlier.map(tokens);
  let sum = 0;
  for (const request of requests) {
    const prompt = tokens(request);
    let served = Math.max(0, ...held.map((other) => sharedStart(prompt, other)));
    const reply = request.messages.findLastIndex(({ role }) => role === 'assistant');
    const upTo = (count: number) => tokens({ ...request, messages: request.messages.slice(0, count) }).length;
    // A reply that follows the whole of the last request is the model's own, unlike an example in a prompt.
    if (reply > 0 && request !== requests[0] && served >= upTo(reply)) served = Math.max(served, upTo(reply + 1));
    sum += prompt.length - served;
    held.push(prompt);
  }
  return sum;
}
