import * as z from 'zod';
import { oneOf } from './fields.ts';

/** One `[models.NAME]` table. */
export const profileSchema = z.strictObject({
  backend: oneOf(['ollama', 'llama.cpp', 'openai', 'strata', 'embedded']),
  url: z.string().optional(),
  /** The server's name for the model; for the embedded engine, a GGUF file or a catalogue name. */
  model: z.string().min(1),
  digest: z.string().optional(),
  context: z.int().positive().optional(),
  max_output: z.int().positive().optional(),
  gpu: z.boolean().default(false),
  remote: z.boolean().default(false),
  /** Requests that the server can work on at once. */
  slots: z.int().positive().default(1),
  /** Which reply form the prompt teaches. */
  edit_form: oneOf(['blocks', 'tools']).default('blocks'),
});

export type ProfileSettings = z.output<typeof profileSchema>;

/** A named profile with its defaults settled, as a contract freezes it. */
export interface Profile extends ProfileSettings {
  name: string;
  context: number;
  max_output: number;
}

/** What a backend could prove about its model; null where it could not. */
export interface Identity {
  digest: string | null;
  template: string | null;
  engine: string | null;
}

export interface TokenCounts {
  /** Cached tokens included. */
  input_tokens: number | null;
  cached_input_tokens: number | null;
  output_tokens: number | null;
}

export interface ModelInfo {
  name: string;
  backend: ProfileSettings['backend'];
  model: string;
  source: 'configured' | 'found' | 'catalogue';
  state: 'loaded' | 'ready' | 'not-downloaded' | 'unreachable';
  size_bytes: number | null;
  /** Weights and KV cache together. */
  memory_bytes: number | null;
  fit: 'fits' | 'tight' | 'too-large' | null;
  /** The one that a job gets when nothing names a model. */
  automatic: boolean;
  /** What is wrong with it, or worth knowing before choosing it. */
  note: string | null;
}
