// How Ollama and OpenAI-compatible servers put a reply on the wire.

export interface WholeReply {
  text: string;
  reasoning: string;
  calls: { id: string; name: string; arguments: unknown }[];
  cut: boolean;
  usage: { input: number; output: number; cached?: number } | null;
}

export interface Dialect {
  contentType: string;
  streamsByDefault: boolean;
  frame(value: object | string): string;
  failure(message: string): object;
  pieces(reply: WholeReply, split: (text: string) => string[], model: string): object[];
  ending(reply: WholeReply, body: { model: string; stream_options?: { include_usage?: boolean } }): (object | string)[];
  whole(reply: WholeReply, model: string): object;
}

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

const line = (model: string, message: object) => ({
  model,
  created_at: '2027-01-01T00:00:00Z',
  message: { role: 'assistant', content: '', ...message },
  done: false,
});
const ollamaCalls = ({ calls }: WholeReply) =>
  calls.map(({ id, ...call }, index) => ({ id, function: { index, ...call } }));
const lastLine = ({ cut, usage }: WholeReply) => ({
  done: true,
  done_reason: cut ? 'length' : 'stop',
  prompt_eval_count: usage?.input,
  prompt_eval_cached_count: usage?.cached,
  eval_count: usage?.output,
});

const ollama: Dialect = {
  contentType: 'application/x-ndjson',
  streamsByDefault: true,
  frame: (value) => `${asText(value)}\n`,
  failure: (error) => ({ error }),
  pieces: (reply, split, model) => [
    ...split(reply.reasoning).map((thinking) => line(model, { thinking })),
    ...split(reply.text).map((content) => line(model, { content })),
    ...ollamaCalls(reply).map((call) => line(model, { tool_calls: [call] })),
  ],
  ending: (reply, { model }) => [{ ...line(model, {}), ...lastLine(reply) }],
  whole: (reply, model) => ({
    ...line(model, { content: reply.text, thinking: reply.reasoning || undefined, tool_calls: ollamaCalls(reply) }),
    ...lastLine(reply),
  }),
};

const head = (model: string, object: string) => ({ id: 'chatcmpl-1', object, created: 1798761600, model });
const chunk = (model: string, delta: object, finish_reason: string | null = null) => ({
  ...head(model, 'chat.completion.chunk'),
  choices: [{ index: 0, delta, finish_reason }],
});
const finishReason = ({ cut, calls }: WholeReply) => (cut ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop');
const openaiUsage = ({ usage }: WholeReply) =>
  usage && {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    prompt_tokens_details: usage.cached === undefined ? undefined : { cached_tokens: usage.cached },
  };

const openai: Dialect = {
  contentType: 'text/event-stream',
  streamsByDefault: false,
  frame: (value) => `data: ${asText(value)}\n\n`,
  failure: (message) => ({ error: { message, type: 'server_error' } }),
  pieces: (reply, split, model) =>
    [
      { role: 'assistant', content: '' },
      ...split(reply.reasoning).map((reasoning_content) => ({ reasoning_content })),
      ...split(reply.text).map((content) => ({ content })),
      ...reply.calls.flatMap(({ id, name, arguments: given }, index) => [
        { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
        ...split(asText(given)).map((part) => ({ tool_calls: [{ index, function: { arguments: part } }] })),
      ]),
    ].map((delta) => chunk(model, delta)),
  ending: (reply, { model, stream_options }) => [
    chunk(model, {}, finishReason(reply)),
    ...(stream_options?.include_usage && reply.usage
      ? [{ ...head(model, 'chat.completion.chunk'), choices: [], usage: openaiUsage(reply) }]
      : []),
    '[DONE]',
  ],
  whole: (reply, model) => {
    const calls = reply.calls.map(({ id, name, arguments: given }) => ({
      id,
      type: 'function',
      function: { name, arguments: asText(given) },
    }));
    const message = { role: 'assistant', content: reply.text, tool_calls: calls.length > 0 ? calls : undefined };
    return {
      ...head(model, 'chat.completion'),
      choices: [{ index: 0, message, finish_reason: finishReason(reply) }],
      usage: openaiUsage(reply) ?? undefined,
    };
  },
};

export const DIALECTS = { ollama, openai };
