// A model server that plays a script. It speaks Ollama's native API and the OpenAI chat API on one loopback port.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { DIALECTS, type Dialect } from './scripted-wire.ts';

export interface ScriptedTurn {
  text?: string;
  reasoning?: string;
  calls?: { name: string; arguments: unknown }[];
  /** Silence before the first byte, as when a server reads a long prompt. */
  delayMs?: number;
  /** Characters in each streamed piece (default 16), and the pause after each (default none). */
  pieceSize?: number;
  paceMs?: number;
  /** By default, a token for every four bytes. Null reports no counters. */
  usage?: { input: number; output: number; cached?: number } | null;
  /**
   * - `hang`: no byte ever; `stall`: the text, then silence; `loop`: the text over and over
   * - `no-end`: a clean close without the end marker; `reset`: the connection is torn down
   * - `error`: an error inside the stream; `garbage`: a line that is not JSON
   * - `length`: cut at the output limit; `disguised-length`: the same, reported as a normal stop
   */
  fault?: 'hang' | 'stall' | 'loop' | 'no-end' | 'reset' | 'error' | 'garbage' | 'length' | 'disguised-length';
  /** An HTTP status to answer with, in place of a stream. */
  status?: number;
  /** The words of a `status` or of an `error` fault. */
  error?: string;
}

export type ScriptedReply = string | ScriptedTurn;

export interface ScriptedRequest {
  api: keyof typeof DIALECTS;
  // biome-ignore lint/suspicious/noExplicitAny: tests look at whatever was sent
  body: any;
  bytes: number;
  headers: IncomingHttpHeaders;
  /** The text of all its messages. */
  prompt: string;
  /** Times are `performance.now()`. `aborted` means that the client left before the reply ended. */
  at: number;
  closed: Promise<{ at: number; aborted: boolean }>;
}

/** A list is played in order, and its last reply repeats. */
export type Script =
  ScriptedReply[] | ((request: ScriptedRequest, index: number) => ScriptedReply | Promise<ScriptedReply>);

/** What the server says about itself. Changes take effect at once. */
export interface ScriptedFacts {
  model: string;
  digest: string;
  sizeBytes: number;
  vramBytes: number;
  loaded: boolean;
  /** The loaded context. Null grants whatever was last asked for. */
  context: number | null;
  capabilities: string[];
  /** Answers by path, in place of the usual ones. Null is a 404. */
  routes: Record<string, object | null>;
  /** Asked about each request. What it returns is the answer, and the script does not move on. */
  busy(path: string): { status: number; error?: string; headers?: Record<string, string> } | false | undefined;
}

export interface ScriptedModel {
  url: string;
  model: string;
  facts: ScriptedFacts;
  /** Inference requests only. */
  requests: ScriptedRequest[];
  /** Everything received, as `METHOD /path`. */
  log: string[];
  /** Resolves once the request with this index has arrived. */
  request(index: number): Promise<ScriptedRequest>;
  /** A `[models.NAME]` table for config.toml that points here. */
  profile(name?: string, settings?: Record<string, string | number | boolean>): string;
  stop(): Promise<void>;
}

/** Turns away this many requests, to one path or to any. */
export function busyFor(times: number, answer = {}, path?: string): ScriptedFacts['busy'] {
  let left = times;
  return (asked) => asked === (path ?? asked) && left-- > 0 && { status: 503, ...answer };
}

export async function startScriptedModel(script: Script, given: Partial<ScriptedFacts> = {}): Promise<ScriptedModel> {
  const facts: ScriptedFacts = {
    model: 'scripted:latest',
    digest: '5c'.repeat(32),
    sizeBytes: 2 ** 20,
    vramBytes: 0,
    loaded: true,
    context: null,
    capabilities: ['completion', 'tools'],
    routes: {},
    busy: () => false,
    ...given,
  };
  const requests: ScriptedRequest[] = [];
  const log: string[] = [];
  let askedContext = 32768;

  const server = createServer(async (incoming, response) => {
    const path = incoming.url?.split('?')[0] ?? '';
    const raw = await buffer(incoming).catch(() => null);
    if (!raw) return;
    const body = raw.length > 0 ? JSON.parse(raw.toString()) : {};
    log.push(`${incoming.method} ${path}`);
    const api = path === '/api/chat' ? 'ollama' : path === '/v1/chat/completions' ? 'openai' : null;
    const busy = facts.busy(path);
    if (busy) {
      const error = { code: busy.status, message: busy.error ?? 'Loading model' };
      return answer(response.setHeaders(new Headers(busy.headers)), { error }, busy.status);
    }
    if (path in facts.routes) return answer(response, facts.routes[path]);
    if (api || path === '/api/generate') {
      facts.loaded = body.keep_alive !== 0;
      askedContext = body.options?.num_ctx ?? askedContext;
    }
    if (!api || !body.messages?.length) return answer(response, describe(facts, facts.context ?? askedContext)[path]);

    const request: ScriptedRequest = {
      api,
      body,
      bytes: raw.length,
      headers: incoming.headers,
      prompt: body.messages.map(({ content }: { content: unknown }) => textOf(content)).join('\n'),
      at: performance.now(),
      closed: once(response, 'close').then(() => ({ at: performance.now(), aborted: !response.writableEnded })),
    };
    const index = requests.push(request) - 1;
    server.emit('inference');
    const reply = Array.isArray(script) ? (script[index] ?? script.at(-1) ?? '') : await script(request, index);
    await play(typeof reply === 'string' ? { text: reply } : reply, request, DIALECTS[api], response);
  });
  await once(server.setMaxListeners(0).listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    model: facts.model,
    facts,
    requests,
    log,
    async request(index) {
      while (!requests[index]) await once(server, 'inference');
      return requests[index];
    },
    profile(name = 'scripted', settings = {}) {
      const pairs = Object.entries({ backend: 'ollama', url, model: facts.model, ...settings });
      return `[models.${JSON.stringify(name)}]\n${pairs.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join('')}`;
    },
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function textOf(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : String(content ?? '');
}

function answer(response: ServerResponse, value: object | null | undefined, status = value ? 200 : 404): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify(value ?? { error: 'not found' }));
}

function describe(facts: ScriptedFacts, context: number): Record<string, object> {
  const { model, digest, capabilities } = facts;
  const entry = { name: model, model, digest, size: facts.sizeBytes };
  const warmedUp = { model, done: true, done_reason: facts.loaded ? 'load' : 'unload' };
  return {
    '/api/version': { version: '0.24.0' },
    '/api/tags': { models: [entry] },
    '/api/show': {
      template: '{{ .Prompt }}',
      capabilities,
      model_info: { 'general.architecture': 'llama', 'llama.context_length': 262144 },
    },
    '/api/ps': { models: facts.loaded ? [{ ...entry, size_vram: facts.vramBytes, context_length: context }] : [] },
    '/api/generate': warmedUp,
    '/api/chat': warmedUp,
    '/v1/models': { object: 'list', data: [{ id: model, object: 'model', max_model_len: facts.context ?? undefined }] },
  };
}

async function play(turn: ScriptedTurn, request: ScriptedRequest, wire: Dialect, response: ServerResponse) {
  const { text = '', reasoning = '', fault, error = 'scripted failure' } = turn;
  const pause = (ms: number) => sleep(ms, undefined, { ref: false });
  if (fault === 'hang') return;
  if (turn.delayMs) await pause(turn.delayMs);
  if (turn.status) return answer(response, wire.failure(error), turn.status);

  const { body } = request;
  const calls = (turn.calls ?? []).map((call, index) => ({ id: `call_${body.messages.length}${index}`, ...call }));
  const cut = fault === 'length' || fault === 'disguised-length';
  const limit = body.options?.num_predict ?? body.max_tokens ?? body.max_completion_tokens;
  const written = Math.ceil((text + reasoning + (calls.length > 0 ? JSON.stringify(calls) : '')).length / 4);
  const counted = { input: Math.ceil(request.bytes / 4), output: cut ? (limit ?? written) : written };
  const whole = {
    text,
    reasoning,
    calls,
    cut: fault === 'length',
    usage: turn.usage === undefined ? counted : turn.usage,
  };
  if (!(body.stream ?? wire.streamsByDefault)) return answer(response, wire.whole(whole, body.model));

  response.writeHead(200, { 'content-type': wire.contentType }).flushHeaders();
  const split = (all: string) => all.match(new RegExp(`[^]{1,${turn.pieceSize ?? 16}}`, 'gu')) ?? [];
  do {
    for (const frame of wire.pieces(whole, split, body.model)) {
      await new Promise((resolve) => response.write(wire.frame(frame), resolve));
      if (turn.paceMs) await pause(turn.paceMs);
      if (response.destroyed) return;
    }
    if (fault === 'loop') await pause(1);
  } while (fault === 'loop' && !response.destroyed);

  if (fault === 'reset') response.destroy();
  else if (fault === 'no-end') response.end();
  else if (fault === 'error') response.end(wire.frame(wire.failure(error)));
  else if (fault !== 'stall') {
    if (fault === 'garbage') response.write(wire.frame('{"message":{"cont'));
    response.end(wire.ending(whole, body).map(wire.frame).join(''));
  }
}
