import { Fault } from '../../../shared/fault.ts';
import type { Attempt } from '../../agent/attempt.ts';
import { partialReply } from '../../agent/partial-reply.ts';
import type { Prompt, Reply } from '../../models/model.ts';

/**
 * Asks until a reply is whole. A refusal or a provider's error is thrown, and ends the attempt: the agent never hears
 * of either, so it has nothing to retry.
 */
export async function wholeReply({ model, task }: Attempt, prompt: Prompt): Promise<Reply> {
  const messages = [...prompt.messages];
  for (let setbacks = 0; ; ) {
    const reply = await model.ask({ ...prompt, messages: [...messages] });
    const partial = partialReply(reply, model.profile);
    if (!partial) return reply;
    if (partial.reason && ++setbacks > task.limits.recoveries) throw Fault.from(partial.reason);
    messages.push({ role: 'user', content: partial.note });
  }
}
