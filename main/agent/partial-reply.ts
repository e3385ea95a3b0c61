import type { Reason } from '../../shared/fault.ts';
import type { Profile } from '../../shared/models.ts';
import type { Reply } from '../models/model.ts';
import { endings } from './endings.ts';
import { withoutThoughts } from './reply/parse.ts';

/** What to tell a model whose reply is not whole, and the reason to end with should it not recover. */
interface Setback {
  note: string;
  /** Null for a broken stream, which is not the model's fault and which the controller's retries bound. */
  reason: Reason | null;
}

/** Null for a reply that can be used. The note makes the next request differ: the same one tends to fail alike. */
export function partialReply(reply: Reply, profile: Profile): Setback | null {
  if (reply.end === 'stop' || reply.end === 'rambling') return null;
  if (reply.end === 'looping')
    return { note: 'Your reply repeated itself and was dropped. Be brief.', reason: endings.stuck() };
  if (reply.end !== 'length') {
    const hint = /pars|json|tool/i.test(reply.error ?? '') ? ', with valid JSON in any tool call' : '';
    return { note: `Your reply was lost. Send it again${hint}.`, reason: null };
  }
  const limit = `the limit of ${profile.max_output} tokens`;
  if (reply.calls.length === 0 && !withoutThoughts(reply.text) && (reply.reasoning || reply.text)) {
    return { note: `Your thinking used up ${limit}. Think less, then reply.`, reason: endings.onlyThought(profile) };
  }
  return { note: `Your reply hit ${limit} and was dropped. Send smaller edits.`, reason: endings.cutOff(profile) };
}
