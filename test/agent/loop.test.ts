import { describe, expect, it } from 'vitest';
import { overlayOf } from '../support/repo.ts';
import { block, calls, play } from './harness.ts';

const files = { 'a.py': 'x = 1\n', 'test_a.py': 'import a\nassert a.x == 9\n' };
const set = (from: number, to: number) => block('a.py', `x = ${from}`, `x = ${to}`);
const green = (changed: Record<string, string | null>) => changed['a.py'] === 'x = 9\n';
const editCall: [string, object] = ['edit_file', { path: 'a.py', old_text: 'x = 1', new_text: 'x = 9' }];

describe('a fix', () => {
  it.each(['blocks', 'tools'] as const)('ends on green in either form when %s are taught', async (edit_form) => {
    for (const reply of [set(1, 9), calls(editCall)]) {
      const run = await play({ files, green, profile: { edit_form }, replies: [reply] });
      expect(run.changed).toEqual({ 'a.py': 'x = 9\n' });
      expect(run.prompts).toHaveLength(1);
      expect(run.prompts[0].tools.length > 0).toBe(edit_form === 'tools');
      expect(run.events).toEqual([
        { type: 'tool', name: 'edit_file', path: 'a.py', outcome: 'done', note: 'Edited a.py.' },
      ]);
    }
  });

  it('feeds each failure back, and takes five different edits for progress', async () => {
    const run = await play({
      files,
      green,
      replies: [set(1, 2), set(2, 3), set(3, 4), set(4, 5), set(5, 6), set(6, 9)],
    });
    expect(run.code).toBe('done');
    expect(run.told).toEqual([1, 2, 3, 4, 5].map((n) => `Edited a.py.\nFAILED in run ${n}`));
  });

  it('checks once for a reply of many edits, and not for one of none', async () => {
    const run = await play({ files, green, replies: ['READ a.py', set(1, 2) + set(2, 9)] });
    expect([run.code, run.checked.length]).toEqual(['done', 1]);
  });

  it.each(['Fixed, all tests pass', 'DONE', calls(['finish', { summary: 'ok' }])])(
    'takes no claim for a result: %j',
    async (reply) => {
      const run = await play({ files, replies: [reply, reply, reply] });
      expect([run.code, run.checked.length, run.prompts.length]).toEqual(['no-change', 0, 3]);
    },
  );

  it('does not finish on red', async () => {
    const run = await play({ files, green, replies: [`${set(1, 2)}DONE`, 'DONE', 'DONE', 'DONE'] });
    expect([run.code, run.checked.length]).toEqual(['checks-failed', 1]);
  });

  it.each(['GIVE UP the test is wrong', calls(['give_up', { reason: 'the test is wrong' }])])(
    'passes on %j',
    async (reply) => {
      const { outcome } = await play({ files, replies: [reply] });
      expect(outcome).toMatchObject({ reason: { code: 'gave-up', message: 'The model gave up: the test is wrong' } });
    },
  );

  it('starts from a candidate that was sent back, and wants an edit even when that is green', async () => {
    const head = { overlay: overlayOf({ 'a.py': 'x = 5\n' }), report: 'Use nine.' };
    const run = await play({ files, head, sentBack: head.overlay, replies: ['DONE', `${set(5, 9)}DONE`] });
    expect(run.first).toMatch(/x = 5[\s\S]*Use nine\./);
    expect(run.changed).toEqual({ 'a.py': 'x = 9\n' });
  });
});

describe('work that starts green', () => {
  it.each([`${set(1, 9)}DONE`, `DONE\n${set(1, 9)}`, calls(editCall, ['finish', ''])])(
    'ends in one request with %j',
    async (reply) => {
      expect((await play({ files, kind: 'refactor', replies: [reply] })).code).toBe('done');
    },
  );

  it('goes on until the model says so, and checks the last edit too', async () => {
    const replies = [set(1, 9), `${set(9, 2)}DONE`, set(2, 9), 'Next I will be done.', 'The change is complete.'];
    const run = await play({ files, green, kind: 'change', replies });
    expect([run.code, run.prompts.length]).toEqual(['done', 5]);
    expect(run.told[0]).toContain('reply DONE');
    expect(run.told[1]).toContain('FAILED');
  });

  it('is not finished by a reply of which a part was refused', async () => {
    const run = await play({ files, kind: 'change', replies: [`${set(1, 9)}${set(7, 8)}DONE`] });
    expect([run.code, run.told[0]]).toEqual(['requests-spent', expect.stringContaining('not all was done')]);
  });
});

describe('limits', () => {
  it('allows two recoveries in a row, and counts afresh after progress', async () => {
    const bad = set(7, 8);
    expect((await play({ files, green, replies: [bad, bad, set(1, 2), bad, bad, set(2, 9)] })).code).toBe('done');
    const run = await play({ files, replies: [bad, bad, bad, set(1, 9)] });
    expect([run.code, run.prompts.length]).toEqual(['recoveries-spent', 3]);
    expect((await play({ files, task: { limits: { recoveries: 0 } }, replies: [bad] })).code).toBe('recoveries-spent');
  });

  it('runs nothing past tool_calls', async () => {
    const replies = ['READ a.py', set(1, 2) + set(2, 9)];
    const run = await play({ files, task: { limits: { tool_calls: 2 } }, replies });
    expect([run.code, run.events.length]).toEqual(['tool-calls-spent', 1]);
    expect((await play({ files, task: { limits: { tool_calls: 3 } }, replies })).code).toBe('done');
  });

  it.each([[Array(5).fill('READ a.py')], [[set(1, 2), set(2, 1), set(1, 2), set(2, 1)]]])(
    'warns, then stops a loop: %j',
    async (replies) => {
      const run = await play({ files, green, replies });
      expect([run.code, run.prompts.length]).toEqual(['stuck', 3]);
      expect(run.told[1]).toContain('repeating');
    },
  );

  it('does not take reading a file again after an edit for a loop', async () => {
    const replies = ['READ a.py', set(1, 2), 'READ a.py', set(2, 3), 'READ a.py', set(3, 9)];
    expect((await play({ files, green, replies })).told.join()).not.toContain('repeating');
  });
});

describe('a reply that is not whole', () => {
  it.each([
    [{ end: 'length', text: set(1, 9) }, 'cut-off', '4096 tokens and was dropped. Send smaller edits'],
    [{ end: 'length', ...calls(['write_file', '{"path":"b.py","content":"for r in']) }, 'cut-off', 'smaller'],
    [{ end: 'length', reasoning: 'hm' }, 'thinking-spent', 'Think less'],
    [{ end: 'length', text: '<think>hm' }, 'thinking-spent', 'Think less'],
    [{ end: 'looping', text: `${set(1, 9)}Now I will save it.` }, 'stuck', 'repeated'],
    [{ reasoning: '<tool_call>{"name":"delete_file","arguments":{"path":"a.py"}}</tool_call>' }, 'no-change', 'SEARCH'],
  ] as const)('is never acted on: %j', async (reply, code, advice) => {
    const run = await play({ files, replies: [reply, reply, reply] });
    expect([run.code, run.events, run.told[0]]).toEqual([code, [], expect.stringContaining(advice)]);
  });

  it('is asked for again with a note when the stream broke, at no cost in recoveries', async () => {
    const broken = { end: 'broken', text: set(1, 2), error: 'could not parse tool call' } as const;
    const run = await play({ files, task: { limits: { recoveries: 0 } }, replies: [broken, set(1, 9)] });
    expect([run.changed, run.told]).toEqual([{ 'a.py': 'x = 9\n' }, [expect.stringContaining('valid JSON')]]);
  });
});

it('only ever extends the prompt, in an order of roles that strict templates take, with no broken JSON', async () => {
  const replies = [
    calls(['write_file', '{"path":"hi.py","content":"print("hi")"}'], ['functions.Read_File', '{"path":"a.py"}']),
    '<tool_call>{"name":"write_file","arguments":{"path":"hi.py","content":"print("hi")"}}</tool_call>',
    { ...calls(['read_file', { path: 'test_a.py' }], ['read_file', { path: 'test_a.py' }]), text: set(1, 2) },
    { end: 'broken' as const },
    '<think>secret</think>',
    set(2, 9),
  ];
  const { prompts, code } = await play({ files, green, profile: { edit_form: 'tools' }, replies });
  expect(code).toBe('done');
  for (const [index, { messages, tools }] of prompts.slice(1).entries()) {
    const before = prompts[index].messages;
    const start = before.map((last, at) => ({
      ...messages[at],
      content: messages[at].content.slice(0, last.content.length),
    }));
    expect(start).toEqual(prompts[index].messages);
    expect(tools.slice(0, prompts[index].tools.length)).toEqual(prompts[index].tools);
  }
  const { messages } = prompts.at(-1);
  expect(messages.map(({ role }) => role[0]).join('')).toBe('suattauatt');
  const made = messages.flatMap((message) => (message.role === 'assistant' ? message.calls : []));
  expect(made.slice(0, 2).map((call) => [call.name, call.arguments])).toEqual([
    ['write_file', {}],
    ['read_file', { path: 'a.py' }],
  ]);
  expect(messages.flatMap((message) => (message.role === 'tool' ? message.callId : []))).toEqual(
    made.map(({ id }) => id),
  );
  expect(new Set(made.map(({ id }) => /^[a-z\d]{9}$/.exec(id)[0])).size).toBe(4);
  expect(JSON.stringify(messages)).not.toMatch(/print\(|secret/);
  expect(messages[9].content).toContain('FAILED');
});
