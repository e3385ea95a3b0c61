import type { Prompt } from './model.ts';

/** What a chat template adds: a default system prompt, role markers, and its instructions for calling tools. */
const PER_PROMPT = 64;
const PER_MESSAGE = 8;
const PER_TOOLSET = 192;

/** Each match is about one token in the least thrifty tokenizers: a syllable, a digit, a sign, some spaces. */
const TOKEN = / ?(?:[A-Za-z][aeiou]{1,2}[a-z]?|[A-Za-z]{1,2}|[!-/:-@[-`{-~])| {1,8}|./gs;

/** Errs high for code, prose and data alike, where a fixed ratio of bytes is either unsafe or wasteful. */
function estimateText(text: string): number {
  // Beyond ASCII, each byte may be a token of its own.
  let tokens = Buffer.byteLength(text) - text.length;
  for (const _ of text.matchAll(TOKEN)) tokens++;
  return tokens;
}

export function estimateTokens({ messages, tools }: Prompt): number {
  let tokens = PER_PROMPT + (tools.length > 0 ? PER_TOOLSET + estimateText(JSON.stringify(tools)) : 0);
  for (const message of messages) {
    tokens += PER_MESSAGE + estimateText(message.content);
    if (message.role !== 'assistant') continue;
    for (const call of message.calls) tokens += PER_MESSAGE + estimateText(JSON.stringify(call));
  }
  return tokens;
}
