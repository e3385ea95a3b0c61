// How fast a profile's model reads a prompt, from the time to its first token.
import type { Profile } from '../../shared/models.ts';
import type { Prompt, Reply } from '../models/model.ts';
import { memoryKey } from '../models/profile.ts';
import type { Store } from '../store/store.ts';

/** With fewer, the time is mostly the server's own overhead. */
const LEAST_TOKENS = 200;
/** What earlier readings count for beside a new one. */
const FADING = 0.7;

/** In tokens a second. */
export function readingSpeedOf(store: Store, profile: Profile): number | null {
  const read = store.setting('reading')?.[memoryKey(profile)];
  return read ? (1000 * read.tokens) / Math.max(1, read.ms) : null;
}

/** A server that does not say what it had cached is believed only for a prompt that extends no earlier one. */
function tokensRead({ messages, sample }: Prompt, { input_tokens, cached_input_tokens }: Reply['usage']): number {
  const mayBeCached = Boolean(sample) || messages.some(({ role }) => role === 'assistant');
  return cached_input_tokens === null && mayBeCached ? 0 : (input_tokens ?? 0) - (cached_input_tokens ?? 0);
}

export function noteReading(store: Store, profile: Profile, prompt: Prompt, reply: Reply, firstTokenMs: number): void {
  const tokens = tokensRead(prompt, reply.usage);
  // Some servers send nothing of a tool call until it is whole.
  if (tokens < LEAST_TOKENS || !(reply.text || reply.reasoning)) return;
  const [key, all] = [memoryKey(profile), store.setting('reading')];
  const earlier = all?.[key] ?? { tokens: 0, ms: 0 };
  const read = { tokens: FADING * earlier.tokens + tokens, ms: FADING * earlier.ms + firstTokenMs };
  store.set('reading', { ...all, [key]: read });
}
