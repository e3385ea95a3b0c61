import type { Profile } from '../../../shared/models.ts';
import type { Piece } from '../backend.ts';
import type { Loaded, Prompt } from '../model.ts';

/** A change in any of these needs a new engine process. */
export interface EngineSettings extends Pick<Profile, 'context' | 'gpu_layers' | 'draft_tokens' | 'threads'> {
  path: string;
  /** The file's version, so that weights that were replaced are not served from memory. */
  version: string;
}

export type Order =
  | { type: 'load'; settings: EngineSettings }
  | { type: 'count'; prompt: Prompt; profile: Profile }
  | { type: 'chat'; prompt: Prompt; maxOutput: number; profile: Profile }
  | { type: 'settle' };

export interface Answers {
  load: Loaded;
  count: number;
  chat: Piece;
  settle: never;
}

/** Orders are carried out one at a time. Each gets any number of answers, then its end. */
export type ToEngine = { id: number; order: Order } | { id: number; abort: true };
export type FromEngine = { id: number; answer: unknown } | { id: number; end: true; error?: string };
