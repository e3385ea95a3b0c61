import type { ChatHistoryItem, ChatModelFunctions, ChatModelResponse } from 'node-llama-cpp';
import type { Prompt } from '../model.ts';

/** The library keeps calls and their results inside the model's turn, and ends on the turn to be written. */
export function toHistory({ messages }: Prompt): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = [];
  const modelTurn = (): ChatModelResponse['response'] => {
    if (history.at(-1)?.type !== 'model') history.push({ type: 'model', response: [] });
    return (history.at(-1) as ChatModelResponse).response;
  };

  for (const [index, message] of messages.entries()) {
    if (message.role === 'system') history.push({ type: 'system', text: message.content });
    if (message.role === 'user') history.push({ type: 'user', text: message.content });
    if (message.role !== 'assistant') continue;
    const turn = modelTurn();
    if (message.content) turn.push(message.content);
    for (const [place, { id, name, arguments: params }] of message.calls.entries()) {
      const result = messages.slice(index).find((later) => later.role === 'tool' && later.callId === id)?.content ?? '';
      turn.push({ type: 'functionCall', name, params, result, startsNewChunk: place === 0 });
    }
  }
  modelTurn();
  return history;
}

export function toFunctions({ tools }: Prompt): ChatModelFunctions | undefined {
  if (tools.length === 0) return undefined;
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [name, { description, params: parameters }]),
  ) as ChatModelFunctions;
}
