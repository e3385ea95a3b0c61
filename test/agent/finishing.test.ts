import { describe, expect, it } from 'vitest';
import { block, type Play, play } from './harness.ts';

const files = { 'a.py': 'x = 1\n' };
const EDIT = block('a.py', 'x = 1', 'x = 9');
const [TEST, BREAK] = [block('test_a.py', '', 'assert x == 9'), block('a.py', 'x = 9', 'x = 2')];
const green: Play['green'] = (changed) => changed['a.py']?.startsWith('x = 9') ?? false;
const wish: Play['wish'] = (changed) => (changed['test_a.py'] ? undefined : 'Add a test.');
const earlier = new Map([['a.py', { bytes: Buffer.from('x = 9\n'), mode: 'file' as const }]]);

describe.each([
  ['fix', 'blocks'],
  ['fix', 'functions'],
  ['change', 'blocks'],
] as const)('a wish, in a %s as %s', (kind, edit_form) => {
  const given = { files, kind, green, wish, profile: { edit_form } };

  it.each([[`${TEST}DONE`], [TEST]])('is met by %j', async (reply) => {
    const run = await play({ ...given, replies: [`${EDIT}DONE`, reply] });
    expect(run.told[0]).toMatch(/Add a test\..*If no test fits, just reply DONE/);
    expect([Object.keys(run.changed), run.leftOut]).toEqual([['a.py', 'test_a.py'], []]);
  });

  it('is asked once', async () => {
    const run = await play({ ...given, replies: [`${EDIT}DONE`, 'DONE', 'DONE'] });
    expect([run.code, run.prompts.length]).toEqual(['done', 2]);
    expect((await play({ ...given, wasWished: true, replies: [`${EDIT}DONE`] })).prompts).toHaveLength(1);
  });

  it.each([[[]], [['GIVE UP no']], [[`${BREAK}DONE`, 'DONE', 'DONE', 'DONE']]])(
    'leaves the finished work standing after %j',
    async (replies) => {
      const run = await play({ ...given, replies: [`${EDIT}DONE`, ...replies] });
      expect([run.changed, run.leftOut]).toEqual([{ 'a.py': 'x = 9\n' }, []]);
    },
  );
});

it('asks for a test only where behaviour changes, unless the task calls itself a change', async () => {
  expect((await play({ files, kind: 'change' })).first).toContain('If behaviour changes, also add a test');
  expect((await play({ files, kind: 'change', task: { kind: 'change' } })).first).toContain('Also add a test');
});

it.each(['fix', 'change'] as const)('judges an earlier try at a %s that the model stands by', async (kind) => {
  const given = { files, kind, head: { overlay: earlier, report: 'It never finished.' }, replies: ['DONE', 'DONE'] };
  expect((await play(given)).changed).toEqual({ 'a.py': 'x = 9\n' });
  expect((await play({ ...given, green: () => false })).told[0]).toContain('The checks still fail.');
});

describe.each(['fix', 'change'] as const)('the revision of a %s', (kind) => {
  const given = { files, kind, green, head: { overlay: earlier, report: 'Add y and z.' }, sentBack: earlier };

  it('goes on past a green edit, until the model says that it is finished', async () => {
    const replies = [block('a.py', 'x = 9', 'x = 9\ny = 1'), `${block('a.py', 'y = 1', 'y = 1\nz = 1')}DONE`];
    const run = await play({ ...given, replies });
    expect(run.told).toEqual([expect.stringContaining("If the reviewer's note is met")]);
    expect(run.changed).toEqual({ 'a.py': 'x = 9\ny = 1\nz = 1\n' });
  });

  it('is not done by saying so', async () => {
    const run = await play({ ...given, replies: Array(5).fill('DONE') });
    expect(run.told[0]).toContain('Nothing has changed since the reviewer sent this back.');
    expect(run.code).toBe('no-change');
  });
});

it('names the refused edit of a model that then changed nothing', async () => {
  const files = { 'a.py': 'x = 1\n', 'b.py': 'y = 1\n' };
  const replies = [block('b.py', 'y = 1', 'y = 2'), 'DONE', 'DONE'];
  const { outcome } = await play({ files, replies, task: { write: ['a.py'] } });
  expect(outcome.reason).toMatchObject({
    code: 'no-change',
    message: expect.stringContaining('b.py is protected'),
    remedy: expect.stringContaining('--write'),
  });
});
