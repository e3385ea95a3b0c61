// What real servers send, beside what OpenAI's API says that they should.
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { collectReply } from '../../main/models/reply.ts';
import { ollamaPieces } from '../../main/models/servers/ollama.ts';
import { openaiPieces } from '../../main/models/servers/openai.ts';
import { never } from './rig.ts';

function read(parse: typeof openaiPieces, lines: string[]) {
  const stream = async function* () {
    yield* lines;
  };
  const bounds = { maxOutput: 100, stallMs: 60_000, silentCalls: false };
  return collectReply(
    () => parse(stream()),
    bounds,
    () => {},
    never,
  );
}

function streamed(deltas: object[], finish_reason = 'stop') {
  const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason }];
  return read(openaiPieces, [
    ...choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}`),
    'data: [DONE]',
  ]);
}

type Part = [index: number | undefined, id: string | undefined, name: string | undefined, text: string];

async function callsIn(parts: Part[]) {
  const deltas = parts.map(([index, id, name, text]) => ({
    tool_calls: [{ index, id, function: { name, arguments: text } }],
  }));
  return (await streamed(deltas, 'tool_calls')).calls;
}

describe('streamed calls', () => {
  const _ = undefined;
  const [A, B] = ['{"path":"a"}', '{"path":"b"}'];

  it.each<[string, Part[], string[]]>([
    [
      'at one index, with their own ids',
      [
        [0, 'a', 'read', A],
        [0, 'b', 'read', B],
      ],
      [`read${A}`, `read${B}`],
    ],
    [
      'at one index, in turns',
      [
        [0, 'a', 'read', '{"path"'],
        [0, 'b', 'read', '{"path"'],
        [0, 'a', _, ':"a"}'],
        [0, 'b', _, ':"b"}'],
      ],
      [`read${A}`, `read${B}`],
    ],
    [
      'at one index, the first with no arguments',
      [
        [0, 'a', 'finish', ''],
        [0, 'b', 'read', B],
      ],
      ['finish', `read${B}`],
    ],
    [
      'at one index, with no ids',
      [
        [0, '', 'read', A],
        [0, '', 'write', ''],
        [0, '', _, B],
      ],
      [`read${A}`, `write${B}`],
    ],
    [
      'at one index, with one id',
      [
        [0, 'a', 'read', A],
        [0, 'a', 'read', ''],
        [0, 'a', _, B],
      ],
      [`read${A}`, `read${B}`],
    ],
    [
      'at two indexes, with one id',
      [
        [0, 'a', 'read', ''],
        [1, 'a', 'read', B],
        [0, 'a', _, A],
      ],
      [`read${A}`, `read${B}`],
    ],
    [
      'with no index, in parts',
      [
        [_, 'a', 'read', '{"path"'],
        [_, _, _, ':"a"}'],
        [_, 'b', 'read', B],
      ],
      [`read${A}`, `read${B}`],
    ],
    [
      'with a new id on every part',
      [
        [0, 'a', 'read', '{"path"'],
        [0, 'b', _, ':"a"}'],
      ],
      [`read${A}`],
    ],
    [
      'with the name on every part',
      [
        [0, 'a', 'read', '{"path"'],
        [0, 'a', 'read', ':"a"}'],
        [0, 'a', 'read', ''],
      ],
      [`read${A}`],
    ],
    [
      'with the name in parts',
      [
        [0, 'a', 're', ''],
        [0, _, 'ad', A],
      ],
      [`read${A}`],
    ],
  ])('%s', async (_shape, parts, calls) => {
    expect((await callsIn(parts)).map((call) => call.name + call.arguments)).toEqual(calls);
  });

  it('come out as they were meant, however they are numbered and cut', async () => {
    const content = fc.string({ unit: fc.constantFrom('{', '}', '"', ' ', 'x') });
    const meant = fc.array(fc.tuple(fc.constantFrom('read', 'write'), content), { minLength: 1, maxLength: 4 });
    const indexes = fc.constantFrom<(place: number) => number | undefined>(
      (place) => place,
      () => 0,
      () => undefined,
    );
    const property = fc.asyncProperty(meant, indexes, fc.integer({ min: 1, max: 30 }), async (given, indexOf, size) => {
      const calls = given.map(([name, text], place) => ({
        id: `c${place}`,
        name,
        arguments: JSON.stringify({ a: { text } }),
      }));
      const parts = calls.flatMap(({ id, name, arguments: text }, place): Part[] => [
        [indexOf(place), id, name, ''],
        ...text.match(new RegExp(`.{1,${size}}`, 'g')).map((some): Part => [indexOf(place), _, _, some]),
      ]);
      expect(await callsIn(parts)).toEqual(calls);
    });
    await fc.assert(property, { seed: 1 });
  });
});

it.each([
  ...['eos_token', 'eos', 'stop_sequence', 'end_turn', 'STOP', 'tool_use'].map((reason) => [reason, 'stop']),
  ...['max_tokens', 'model_length', 'MAX_TOKENS'].map((reason) => [reason, 'length']),
  ...['content_filter', 'abort', 'error'].map((reason) => [reason, 'broken']),
])('a reply that ends with "%s" is %s', async (done_reason, end) => {
  expect(await streamed([{ content: 'Hi' }], done_reason)).toMatchObject({ end, text: 'Hi' });
  const line = JSON.stringify({ message: { content: 'Hi' }, done: true, done_reason });
  expect(await read(ollamaPieces, [line])).toMatchObject({ end, text: 'Hi' });
});

it.each([
  [
    {
      content: [
        {
          type: 'thinking',
          thinking: [
            { type: 'text', text: 'H' },
            { type: 'text', text: 'm' },
          ],
        },
      ],
    },
  ],
  [{ content: [{ type: 'thinking', thinking: 'Hm' }] }],
  [
    {
      content: [
        { type: 'reasoning', text: 'Hm' },
        { type: 'reference', reference_ids: [1] },
      ],
    },
  ],
  [{ content: [], reasoning_content: '', reasoning: 'Hm' }],
])('keeps the thoughts in %j apart from the text', async (thought) => {
  const reply = await streamed([thought, { content: [{ type: 'text', text: 'H' }] }, { content: 'i' }]);
  expect(reply).toMatchObject({ end: 'stop', reasoning: 'Hm', text: 'Hi' });
});
