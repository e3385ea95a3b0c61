import type { Prompt } from './model.ts';

/** What a chat template adds: a default system prompt, role markers, and its instructions for calling tools. */
const PER_PROMPT = 64;
const PER_MESSAGE = 8;
const PER_TOOLSET = 192;

/** A run of letters, a sign, some spaces, or any other character. A space joins what follows it, except a digit. */
const PIECE = / ?([A-Z]?[a-z]{3,})| ?[!-/:-~]| {1,8}|./gs;
/** No tokenizer has learned letters that cannot be spoken, as in a hash. */
const UNSPEAKABLE = /[^aeiouy]{4}|^[^aeiouy]+$/i;

/** Errs high for code, prose and data alike, where a fixed ratio of bytes is either unsafe or wasteful. */
function estimateText(text: string): number {
  // Beyond ASCII, each byte may be a token of its own.
  let tokens = Buffer.byteLength(text) - text.length;
  for (const [, word] of text.matchAll(PIECE)) {
    tokens += word ? Math.ceil(word.length / (UNSPEAKABLE.test(word) ? 1.3 : 4)) : 1;
  }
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
