import type { Identity, NamedSettings, Profile, TokenCounts } from '../../shared/models.ts';
import type { Loaded, Prompt } from './model.ts';

/** One event of a reply, in terms common to all backends. */
export interface Piece {
  text?: string;
  reasoning?: string;
  /** A call, or a part of one. See call-parts.ts. */
  call?: { index?: number; id?: string; name?: string; arguments?: unknown };
  usage?: TokenCounts;
  end?: 'stop' | 'length';
}

/** What can be learned of a model without loading it; null where the backend does not say. */
export interface Description {
  loaded: boolean | null;
  sizeBytes: number | null;
  parameters: number | null;
  /** KV cache for each token of context. */
  cacheBytesPerToken: number | null;
  trainedContext: number | null;
  loadedContext: number | null;
  /** Whether it thinks before it answers. */
  reasons: boolean | null;
  /** Whether each request can turn that on or off. */
  switchesThinking: boolean;
}

export const UNDESCRIBED: Description = {
  loaded: null,
  sizeBytes: null,
  parameters: null,
  cacheBytesPerToken: null,
  trainedContext: null,
  loadedContext: null,
  reasons: null,
  switchesThinking: false,
};

/** One kind of engine, reduced to facts. The rules that all must obey are in admission.ts and reply.ts. */
export interface Backend {
  /** The optional settings that it can put into effect. */
  honours: readonly (keyof NamedSettings)[];
  /** Whether a profile's context is ours to set, or fixed by whoever started the server. */
  setsContext: boolean;
  /** Whether the stream falls silent while a tool call is written. */
  withholdsCalls: boolean;
  /** Quick. Throws when the model is missing or is not served where the profile says. */
  describe(profile: NamedSettings, signal: AbortSignal): Promise<Description>;
  identify(profile: Profile, signal: AbortSignal): Promise<Identity>;
  load(profile: Profile, signal: AbortSignal): Promise<Loaded>;
  /** Null where the backend cannot count. */
  count(profile: Profile, prompt: Prompt, signal: AbortSignal): Promise<number | null>;
  stream(profile: Profile, prompt: Prompt, maxOutput: number, signal: AbortSignal): AsyncIterable<Piece>;
  settle(profile: Profile, signal: AbortSignal): Promise<void>;
}

export function thinkingIn(chatTemplate: string): Pick<Description, 'reasons' | 'switchesThinking'> {
  return {
    reasons: /<think>|\[THINK\]|enable_thinking|reasoning_effort/.test(chatTemplate),
    switchesThinking: chatTemplate.includes('enable_thinking'),
  };
}
