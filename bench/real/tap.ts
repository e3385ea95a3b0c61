// Stands between every agent and the model's server, and keeps what they say to each other.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseJson } from '../../main/platform/json.ts';
import { tempFolder } from '../../test/support/repo.ts';
import type { ChatRequest } from '../peers/tokens.ts';

export interface Exchange {
  request: ChatRequest;
  response: Uint8Array[];
  ms: number;
}

export type Tap = Awaited<ReturnType<typeof openTap>>;

/** The reply's text and tool calls, as far as it got. */
export function replyIn(exchange: Exchange): string {
  const response = String(Buffer.concat(exchange.response));
  const frames = response.split(/^data:|^:.*/m);
  const parts = frames
    .map((frame) => parseJson(frame))
    .flatMap((frame) => {
      const { message, delta = message } = frame?.choices?.[0] ?? {};
      const calls = (delta?.tool_calls ?? []).flatMap((call) => [call.function?.name, call.function?.arguments]);
      return [frame?.error?.message, delta?.content, ...calls];
    });
  return parts.join('');
}

export async function openTap(server: string) {
  const tap = {
    socket: join(tempFolder(), 'model.sock'),
    port: 0,
    exchanges: [] as Exchange[],
    /** While set, a chat request is kept and refused, which shows an agent's prompt at no cost in model time. */
    dry: false,
  };
  async function pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [body, start, gone] = [await buffer(request), performance.now(), new AbortController()];
    response.on('close', () => gone.abort());
    const exchange = request.url.endsWith('/chat/completions') && {
      request: JSON.parse(String(body)),
      response: [],
      ms: 0,
    };
    if (exchange) tap.exchanges.push(exchange);
    if (exchange && tap.dry) return void response.writeHead(400).end('{"error":{"message":"A dry run."}}');
    const answer = await fetch(new URL(server).origin + request.url, {
      method: request.method,
      headers: { 'content-type': 'application/json' },
      body: body.length > 0 ? body : undefined,
      signal: gone.signal,
    });
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? 'text/plain' });
    for await (const chunk of answer.body ?? []) {
      response.write(chunk);
      if (!exchange) continue;
      exchange.response.push(chunk);
      exchange.ms = performance.now() - start;
    }
    response.end();
  }
  const [inside, outside] = [0, 1].map(() =>
    createServer((request, response) => pass(request, response).catch(() => response.destroy())).unref(),
  );
  inside.listen(tap.socket);
  await once(outside.listen(0, '127.0.0.1'), 'listening');
  tap.port = (outside.address() as AddressInfo).port;
  return tap;
}
