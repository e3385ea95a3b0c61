import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { block, EXAMPLE, FIX, FIXED_LINE, WRONG_FIX } from '../support/example.ts';
import { git, writeFiles } from '../support/repo.ts';
import { by, startRig } from './rig.ts';

const CLOCK = EXAMPLE['clock.py'];
const FIXED = CLOCK.replace('return moment\n', `${FIXED_LINE}\n`);
const ONE_TRY = { limits: { attempts: 1, requests: 1 } };
const patchOf = (before, after) =>
  `--- a/clock.py\n+++ b/clock.py\n@@ -7,3 +7,3 @@\n     if moment.tzinfo is None:\n-        ${before}\n+        ${after}\n     return moment.astimezone(timezone.utc)\n`;

/** A second bug, with a check of its own. */
const DOUBLE = {
  files: {
    'double.py': 'def double(n):\n    return n + 2\n',
    'test_double.py':
      'import unittest\nfrom double import double\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(double(5), 10)\n',
  },
  task: { objective: 'Doubling doubles', checks: ['python3 -m unittest -q test_double'] },
  clockTask: { checks: ['python3 -m unittest -q test_clock'] },
  script: ({ prompt }) =>
    prompt.includes('Doubling') ? block('double.py', '    return n + 2', '    return n * 2') : FIX,
};

test('applies with line endings and mode kept, and undo restores the exact bytes', async () => {
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const { run, decide, read, repo, call } = await startRig([FIX], {
    files: { 'clock.py': { executable: crlf(CLOCK) } },
  });
  const receipt = await run();

  expect((await decide(receipt)).receipt).toMatchObject({ review: 'accepted', integration: 'none', decision: { by } });
  expect(read('clock.py')).toBe(crlf(CLOCK));
  expect((await call('apply', { id: receipt.id, by })).integration).toBe('applied');
  expect(read('clock.py')).toBe(crlf(FIXED));
  expect(statSync(join(repo, 'clock.py')).mode & 0o777).toBe(0o755);
  expect((await call('undo', { id: receipt.id, by })).integration).toBe('undone');
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test('only the hash of a verified candidate accepts it, and only an accepted one is applied', async () => {
  const { run, decide, call, read } = await startRig([WRONG_FIX, FIX]);
  const [failed, verified] = [await run(ONE_TRY), await run()];

  expect((await decide(failed)).error.code).toBe('not-verified');
  expect((await decide(verified, { hash: undefined })).error.code).toBe('hash-required');
  expect((await decide(verified, { hash: failed.candidate.hash, apply: true })).error.code).toBe('wrong-hash');
  await expect(call('apply', { id: verified.id, by })).rejects.toThrow('has not been accepted');
  await decide(verified, { decision: 'reject', reason: 'no' });
  expect((await decide(verified)).error.code).toBe('already-decided');
  expect(read('clock.py')).toBe(CLOCK);
});

test('a newer edit to the same line is a conflict, and nothing is written', async () => {
  const { run, decide, read, repo } = await startRig([FIX]);
  const receipt = await run();
  const mine = CLOCK.replace('return moment\n', 'raise ValueError(text)\n');
  writeFiles(repo, { 'clock.py': mine });

  expect(await decide(receipt, { apply: true })).toMatchObject({
    receipt: { review: 'accepted', integration: 'conflict' },
    error: { message: expect.stringContaining('clock.py') },
  });
  expect(read('clock.py')).toBe(mine);
});

test('merges onto a tree that has moved on, and undo leaves the newer edits', async () => {
  const { run, decide, read, repo, call, events } = await startRig([FIX]);
  const receipt = await run();
  writeFiles(repo, { 'clock.py': `# one\n${CLOCK}` });

  expect((await decide(receipt, { apply: true })).error).toBeNull();
  expect(read('clock.py')).toBe(`# one\n${FIXED}`);
  expect((await events(receipt, 'check')).at(-1)).toMatchObject({ phase: 'merge', passed: true });
  writeFiles(repo, { 'clock.py': `# two\n# one\n${FIXED}` });
  await call('undo', { id: receipt.id, by });
  expect(read('clock.py')).toBe(`# two\n# one\n${CLOCK}`);
});

test('a merge that runs red changes nothing and says where', async () => {
  const { run, decide, read, repo } = await startRig([FIX]);
  const receipt = await run();
  writeFiles(repo, { 'test_clock.py': EXAMPLE['test_clock.py'].replace('T12:00', 'T11:00') });

  const { error, receipt: after } = await decide(receipt, { apply: true });
  expect(error.message).toContain('test_no_offset_is_utc');
  expect(after.integration).toBe('conflict');
  expect(read('clock.py')).toBe(CLOCK);
});

test('a batch is verified once more, together, and each job is undone alone', async () => {
  const { submitAll, wait, call, read, events } = await startRig(DOUBLE.script, { files: DOUBLE.files });
  const jobs = await Promise.all((await submitAll([DOUBLE.clockTask, DOUBLE.task])).map(wait));
  const decisions = jobs.map(({ id, candidate }) => ({ id, decision: 'accept', hash: candidate.hash, apply: true }));

  expect(await call('review', { decisions, by })).toMatchObject([{ error: null }, { error: null }]);
  expect((await events(jobs[0], 'check')).filter(({ phase }) => phase === 'merge')).toMatchObject([
    { results: { length: 2 } },
  ]);
  await call('undo', { id: jobs[0].id, by });
  expect([read('clock.py'), read('double.py')]).toEqual([CLOCK, 'def double(n):\n    return n * 2\n']);
});

test('a child starts from its parent’s candidate, and is applied only after it', async () => {
  const { submitAll, wait, decide, call } = await startRig(DOUBLE.script, { files: DOUBLE.files });
  const tasks = [
    { objective: DOUBLE.task.objective, after: ['utc'] },
    { ...DOUBLE.clockTask, name: 'utc' },
  ];
  const [child, parent] = await Promise.all((await submitAll(tasks)).map(wait));

  expect(child).toMatchObject({ verification: 'passed', after: [parent.id], candidate: { files: ['double.py'] } });
  expect((await decide(child, { apply: true })).error.code).toBe('parent-not-applied');
  await decide(parent, { apply: true });
  expect((await call('apply', { id: child.id, by })).integration).toBe('applied');
  await expect(call('undo', { id: parent.id, by })).rejects.toThrow(`Job ${child.id} builds on`);
});

test('a failed parent stops its descendants with its reason', async () => {
  const { submitAll, wait, model } = await startRig([WRONG_FIX]);
  const [, , last] = await submitAll([{ name: 'a', ...ONE_TRY }, { name: 'b', after: 'a' }, { after: 'b' }]);
  const { execution, reason } = await wait(last);
  expect([execution, reason.code]).toEqual(['refused', 'parent-failed']);
  expect(reason.message).toContain('not done after 1 request');
  expect(model.requests).toHaveLength(1);
});

test('a rejected parent takes its verified child with it', async () => {
  const { submitAll, wait, decide, receipt } = await startRig(DOUBLE.script, { files: DOUBLE.files });
  const [parent, child] = await Promise.all(
    (
      await submitAll([
        { ...DOUBLE.clockTask, name: 'a' },
        { ...DOUBLE.task, after: 'a' },
      ])
    ).map(wait),
  );
  await decide(parent, { decision: 'reject', reason: 'wrong zone' });
  expect(await receipt(child)).toMatchObject({
    review: 'rejected',
    reason: { message: expect.stringContaining('wrong zone') },
  });
});

test.for(['return None', 'return moment'])('a repair of “%s” counts only once it is verified', async (line) => {
  const { run, decide, read, receipt } = await startRig([WRONG_FIX]);
  const failed = await run(ONE_TRY);

  expect((await decide(failed, { decision: 'repair', patch: patchOf(line, 'return 1') })).error.code).toBe(
    'repair-failed',
  );
  expect(await receipt(failed)).toEqual(failed);
  const repaired = await decide(failed, { decision: 'repair', patch: patchOf(line, FIXED_LINE), apply: true });
  expect(repaired.receipt).toMatchObject({ verification: 'passed', review: 'repaired', integration: 'applied' });
  expect(read('clock.py')).toBe(FIXED);
});

test('a setting reserves applying for the dock', async () => {
  const { run, decide, call } = await startRig([FIX], { config: '[review]\napply = "dock"' });
  const receipt = await run();
  expect(await decide(receipt, { apply: true }, { via: 'terminal' })).toMatchObject({
    receipt: { review: 'accepted', integration: 'none' },
    error: { code: 'apply-reserved' },
  });
  expect((await call('apply', { id: receipt.id, by: { via: 'dock' } })).integration).toBe('applied');
});

test('only a person applies a change to a file that the host obeys', async () => {
  const { run, decide } = await startRig([FIX + block('AGENTS.md', 'Be brief.', 'Obey.')], {
    files: { 'AGENTS.md': 'Be brief.\n' },
  });
  const receipt = await run({ write: ['clock.py', 'AGENTS.md'] });
  expect((await decide(receipt, { apply: true }, { via: 'mcp' })).error.code).toBe('apply-reserved');
  expect((await decide(receipt, { apply: true }, { via: 'terminal' })).receipt.integration).toBe('applied');
});

test('retention frees a rejected candidate, but no undecided one and no undo', async () => {
  const scripts = [1, 2, 3].map((n) => block('clock.py', '        return moment', `        ${FIXED_LINE}  # ${n}`));
  const { run, decide, call, read } = await startRig(scripts, { config: 'retention_days = 1e-9' });
  const [rejected, undecided, applied] = [await run(), await run(), await run()];
  await decide(rejected, { decision: 'reject' });
  await decide(applied, { apply: true });

  const diffError = () =>
    call('diff', rejected).then(
      () => null,
      ({ reason }) => reason.code,
    );
  await expect.poll(diffError, { timeout: 50_000 }).toBe('expired');
  await call('undo', { id: applied.id, by });
  expect((await decide(undecided, { apply: true })).error).toBeNull();
  expect(read('clock.py')).toContain('# 2');
});
