import type { ToolCall } from './model.ts';

/** Servers give ids that are missing, repeated or random, and Mistral's template takes only nine letters and digits. */
export function numbered(call: ToolCall, number: number): ToolCall {
  return { ...call, id: `call${String(number).padStart(5, '0')}` };
}

/** As OpenAI's chat API spells a call. */
export function wireCall({ id, name, arguments: given }: ToolCall): object {
  return {
    id,
    type: 'function',
    function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
  };
}
