// A cloud endpoint on loopback, for the real Codex (Responses API) and Claude Code (Messages API) to talk to.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** One output item or content block, in the API's own form. */
export type Item = { type: string; [field: string]: unknown };

export interface CloudRequest {
  api: 'responses' | 'messages';
  // biome-ignore lint/suspicious/noExplicitAny: the supervisor looks at whatever was sent
  body: any;
  /** As reported to the client. `input` includes `cached`. */
  usage: { input: number; cached: number; output: number };
}

type Events = (item: Item, request: CloudRequest, id: string) => Item[];

const responsesEvents: Events = (item, { usage }, id) => [
  { type: 'response.created', response: { id } },
  { type: 'response.output_item.done', item: item.type === 'message' ? item : { ...item, call_id: `call_${id}` } },
  {
    type: 'response.completed',
    response: {
      id,
      usage: {
        input_tokens: usage.input,
        input_tokens_details: { cached_tokens: usage.cached },
        output_tokens: usage.output,
        output_tokens_details: { reasoning_tokens: 7 },
        total_tokens: usage.input + usage.output,
      },
    },
  },
];

const messagesEvents: Events = ({ input, text, ...block }, { body, usage }, id) => {
  const isCall = block.type === 'tool_use';
  const written = usage.input - usage.cached - 3;
  const counts = {
    input_tokens: 3,
    cache_creation_input_tokens: written,
    cache_creation: { ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0 },
    cache_read_input_tokens: usage.cached,
    output_tokens: 1,
  };
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [],
    usage: counts,
  };
  const opening = isCall ? { ...block, id: `toolu_${id}`, input: {} } : { ...block, text: '' };
  const delta = isCall
    ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
    : { type: 'text_delta', text };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: opening },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: isCall ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: usage.output },
    },
    { type: 'message_stop' },
  ];
};

export async function startScriptedCloud(reply: (request: CloudRequest) => Item) {
  const requests: CloudRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const api = incoming.url?.match(/^\/v1\/(responses|messages)(\?|$)/)?.[1] as CloudRequest['api'] | undefined;
    const raw = await text(incoming);
    if (!api || incoming.method !== 'POST') return void response.writeHead(404).end();

    // A token for every four bytes, with the request before as the cached part.
    const input = Math.ceil(raw.length / 4);
    const cached = Math.min(requests.at(-1)?.usage.input ?? 0, input - 3);
    const request = { api, body: JSON.parse(raw), usage: { input, cached, output: 0 } };
    requests.push(request);
    const id = crypto.randomUUID().replaceAll('-', '');
    try {
      const item = reply(request);
      request.usage.output = 7 + Math.ceil(JSON.stringify(item).length / 4);
      const events = (api === 'responses' ? responsesEvents : messagesEvents)(item, request, id);
      response.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': `req_${id}` });
      response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
    } catch (error) {
      // The one status that neither client retries, and both print.
      response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const total = (part: keyof CloudRequest['usage']) => requests.reduce((sum, { usage }) => sum + usage[part], 0);

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    totals: () => ({
      input_tokens: total('input'),
      cached_input_tokens: total('cached'),
      output_tokens: total('output'),
    }),
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
