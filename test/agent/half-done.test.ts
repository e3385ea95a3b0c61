import { expect, it } from 'vitest';
import { block, play } from './harness.ts';

const files = { 'a.py': 'x = 1\n', 'b.py': 'y = 1\n' };
const green = (changed: Record<string, string | null>) => changed['a.py'] === 'x = 9\n';
const FIX = block('a.py', 'x = 1', 'x = 9');
const [MISQUOTED, SECOND] = [block('b.py', 'y = 7', 'y = 9'), block('b.py', 'y = 1', 'y = 9')];
const BOTH = { 'a.py': 'x = 9\n', 'b.py': 'y = 9\n' };
const owed = [{ path: 'b.py', why: expect.stringContaining('not in the file') }];

it.each(['blocks', 'functions'] as const)(
  'tells of a refused edit beside a green one, and goes on, in %s',
  async (edit_form) => {
    const run = await play({ files, green, profile: { edit_form }, replies: [FIX + MISQUOTED, SECOND] });
    expect(run.told[0]).toMatch(/Refused\. b\.py.*not all was done/s);
    expect([run.changed, run.leftOut]).toEqual([BOTH, []]);
  },
);

it('answers a read that follows a green edit, and goes on', async () => {
  const run = await play({ files, green, replies: [`${FIX}READ b.py`, SECOND] });
  expect(run.told[0]).toMatch(/y = 1.*The checks pass/s);
  expect([run.changed, run.leftOut]).toEqual([BOTH, []]);
});

it.each([`READ b.py\n${FIX}`, `${FIX}READ b.py\nDONE`])('ends at once on %j', async (reply) => {
  const run = await play({ files, green, replies: [reply] });
  expect([run.code, run.leftOut]).toEqual(['done', []]);
});

it.each([
  ['says that it is done', ['DONE']],
  ['gives up', ['GIVE UP no']],
  ['is refused again and again', Array(3).fill(MISQUOTED)],
  ['runs out of requests', []],
  ['breaks the fix', [block('a.py', 'x = 9', 'x = 2')]],
])('keeps the green fix, and says what it lacks, when the model then %s', async (_, replies) => {
  const run = await play({ files, green, replies: [FIX + MISQUOTED, ...replies] });
  expect([run.changed, run.leftOut]).toEqual([{ 'a.py': 'x = 9\n' }, owed]);
});

it('says so when a model that meant to go on never did', async () => {
  const { leftOut } = await play({ files, green, replies: [`${FIX}READ b.py`] });
  expect(leftOut).toEqual([{ path: null, why: expect.stringContaining('meant to go on') }]);
});

it('remembers what a red reply left out, but not a reply of which nothing was applied', async () => {
  const half = block('a.py', 'x = 1', 'x = 2') + MISQUOTED;
  expect((await play({ files, green, replies: [half, block('a.py', 'x = 2', 'x = 9')] })).leftOut).toEqual(owed);
  expect((await play({ files, green, replies: [MISQUOTED, FIX] })).leftOut).toEqual([]);
});
