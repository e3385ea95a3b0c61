import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loopDetector } from '../../main/models/looping.ts';
import { collectReply, MAX_REPLY_BYTES } from '../../main/models/reply.ts';
import { readLines } from '../../main/models/servers/lines.ts';
import { ollamaPieces } from '../../main/models/servers/ollama.ts';
import { openaiPieces } from '../../main/models/servers/openai.ts';
import { DIALECTS } from '../support/scripted-wire.ts';
import { fault, never, promptOf, say, scripted } from './rig.ts';

const calls = [{ name: 'write_file', arguments: { path: 'a.py', content: 'x = "é"\n' } }];
const UNKNOWN = { input_tokens: null, cached_input_tokens: null, output_tokens: null };
const decoded = (value: unknown) => (typeof value === 'string' ? JSON.parse(value) : value);

describe.each([
  ['ollama', ollamaPieces],
  ['openai', openaiPieces],
] as const)('a reply from %s', (backend, parse) => {
  it.each([
    ['no-end', 'broken', /end marker/],
    ['reset', 'broken', /dropped the connection/],
    ['error', 'broken', /scripted failure/],
    ['garbage', 'broken', /unreadable/],
    ['stall', 'broken', /stalled/],
    ['length', 'length', /^$/],
    ['disguised-length', 'length', /^$/],
  ] as const)('keeps its text but no call after %s', async (kind, end, error) => {
    const stall_seconds = kind === 'stall' ? 1 : 60;
    const { model } = await scripted([{ text: 'Half', calls, fault: kind }], { backend, stall_seconds });
    const reply = await say(model);
    expect(reply).toMatchObject({ end, text: 'Half', calls: [] });
    expect(reply.error ?? '').toMatch(error);
    expect(reply.usage.output_tokens).toBe(end === 'length' ? 2000 : null);
  });

  it('may be silent for longer than a stall before it begins', async () => {
    const { model } = await scripted([{ text: 'Late', delayMs: 1500 }], { backend, stall_seconds: 1 });
    expect(await say(model)).toMatchObject({ end: 'stop', text: 'Late' });
  });

  it('is cut off when it loops', async () => {
    const { model, server } = await scripted([{ text: 'Now I will save it. ', fault: 'loop' }], { backend });
    expect((await say(model)).end).toBe('looping');
    expect((await server.requests[0]?.closed)?.aborted).toBe(true);
  });

  it('is cut off at the size limit', async () => {
    const text = Array.from({ length: MAX_REPLY_BYTES / 6 }, (_, index) => index).join(' ');
    const { model } = await scripted([{ text, pieceSize: 60_000 }], { backend });
    expect(await say(model, 'Go', 1e9)).toMatchObject({ end: 'broken', error: 'The reply passed the limit of 4 MiB.' });
  });

  it.each(['hang', 'stall'] as const)('closes its connection on a cancel during a %s', async (kind) => {
    const { model, server } = await scripted([{ text: 'Half', fault: kind }], { backend });
    const cancel = new AbortController();
    const reply = model.chat(promptOf('Go'), 100, () => cancel.abort(), cancel.signal);
    const request = await server.request(0);
    if (kind === 'hang') cancel.abort();
    expect(await reply).toMatchObject({ end: 'cancelled', text: kind === 'hang' ? '' : 'Half', usage: UNKNOWN });
    expect((await request.closed).aborted).toBe(true);
    expect(server.requests).toHaveLength(1);
  });

  it('has unknown counters when the server gives none', async () => {
    const { model } = await scripted([{ text: 'Hi', usage: null }], { backend });
    expect(await say(model)).toMatchObject({ end: 'stop', usage: UNKNOWN });
  });

  it.each([
    [400, 'the request exceeds the available context size', 'context-full'],
    [400, 'scripted does not support tools', 'no-tool-support'],
    [404, 'model "scripted" not found', 'model-missing'],
    [500, 'model requires more system memory (9 GiB)', 'model-too-large'],
    [401, 'who?', 'server-denied'],
    [307, '', 'server-redirects'],
  ])('is a refusal on %i %s', async (status, error, code) => {
    const { model } = await scripted([{ status, error }], { backend });
    await expect(say(model)).rejects.toMatchObject(fault(code));
  });

  it('is worth a retry when the server fails or is gone', async () => {
    const { model, server } = await scripted([{ status: 502, error: 'bad gateway' }], { backend });
    expect(await say(model)).toMatchObject({ end: 'broken', error: 'The server answered 502: bad gateway' });
    await server.stop();
    expect(await say(model)).toMatchObject({ end: 'broken', error: expect.stringContaining('did not answer') });
  });

  const wire = DIALECTS[backend];
  const words = fc.string({ unit: 'grapheme', maxLength: 30 });
  const stream = fc
    .tuple(words, words, words, fc.integer({ min: 1, max: 9 }))
    .map(([text, reasoning, content, size]) => {
      const usage = { input: 9, output: 5, cached: 2 };
      const whole = {
        text,
        reasoning,
        calls: [{ id: 'c1', name: 'write', arguments: { content } }],
        cut: false,
        usage,
      };
      const split = (all: string) => all.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
      const ending = wire.ending(whole, { model: 'm', stream_options: { include_usage: true } });
      return { whole, bytes: Buffer.from([...wire.pieces(whole, split, 'm'), ...ending].map(wire.frame).join('')) };
    });
  function read(bytes: Buffer, sizes: number[]) {
    const chunks = async function* () {
      for (let [at, turn] = [0, 0]; at < bytes.length; turn++) {
        const size = sizes[turn % sizes.length] ?? bytes.length;
        yield bytes.subarray(at, at + size);
        at += size;
      }
    };
    const bounds = { maxOutput: 100, stallMs: 60_000, silentCalls: false };
    return collectReply(
      () => parse(readLines(chunks())),
      bounds,
      () => {},
      never,
    );
  }

  it('is the same however it is cut into frames and chunks', async () => {
    const property = fc.asyncProperty(
      stream,
      fc.array(fc.integer({ min: 1, max: 90 })),
      async ({ whole, bytes }, sizes) => {
        const reply = await read(bytes, sizes);
        const usage = { input_tokens: 9, cached_input_tokens: 2, output_tokens: 5 };
        expect(reply).toMatchObject({ end: 'stop', text: whole.text, reasoning: whole.reasoning, usage });
        expect(reply.calls.map((call) => ({ ...call, arguments: decoded(call.arguments) }))).toEqual(whole.calls);
      },
    );
    await fc.assert(property, { seed: 1 });
  });

  it('is never whole when its end is missing', async () => {
    const property = fc.asyncProperty(stream, fc.nat(), async ({ bytes }, cut) => {
      const kept = bytes.subarray(0, cut % Buffer.byteLength(bytes.toString().trimEnd()));
      expect(await read(kept, [])).toMatchObject({ end: 'broken', calls: [] });
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('a server that ignores `stream`', () => {
  const whole = {
    text: 'Hi',
    reasoning: '',
    calls: ['a', 'b'].map((id) => ({ id, name: 'f', arguments: '{}' })),
    cut: false,
  };
  const answering = async (completion: object) =>
    say((await scripted([], { backend: 'openai' }, { routes: { '/v1/chat/completions': completion } })).model);

  it('is read all the same', async () => {
    const reply = await answering(DIALECTS.openai.whole({ ...whole, usage: { input: 9, output: 5 } }, 'm'));
    expect(reply).toMatchObject({ end: 'stop', text: 'Hi', calls: whole.calls, usage: { output_tokens: 5 } });
  });

  it('must still say why the reply ended', async () => {
    const reply = await answering({ choices: [{ message: { content: 'Hi' } }] });
    expect(reply).toMatchObject({ end: 'broken', text: 'Hi', error: expect.stringContaining('no finish_reason') });
  });
});

describe('the loop detector', () => {
  it('lets through a long table whose rows differ', () => {
    const rows = Array.from({ length: 900 }, (_, row) => `    self.assertEqual(fee(${row}), 0)\n`);
    expect(rows.some(loopDetector())).toBe(false);
  });

  it('catches any passage that repeats, in pieces of any size', async () => {
    const property = fc.property(
      fc.string({ minLength: 1, maxLength: 600, size: 'max' }),
      fc.nat(99),
      (passage, size) => {
        const text = `Start. ${passage.repeat(Math.ceil(6000 / passage.length))}`;
        expect(text.match(new RegExp(`.{1,${size + 1}}`, 'gs'))?.some(loopDetector())).toBe(true);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});
