// Apply and undo look at the files, and at where the user is, before they answer.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fault } from '../repo/support.ts';
import { git, tempFolder, writeFiles } from '../support/repo.ts';
import { FEE, FEE_FIX, FEE_FIXED, FEE_TASK, FEE_TEST, feeRepo, startFeeRig, TIDY } from './fee.ts';
import { by } from './rig.ts';

function commit(repo, files) {
  writeFiles(repo, files);
  git(repo, 'add', '--all');
  git(repo, 'commit', '--quiet', '--message=More');
}

test('a pasted copy of the function is left alone by apply and by undo', async () => {
  const { job, decide, call, repo, read } = await startFeeRig();
  const pasted = (fee, copy) => `import math\n\n${fee}\n\n${copy.replace('fee', 'fine')}`;
  writeFiles(repo, { 'fee.py': pasted(FEE, FEE) });
  expect((await decide(job, { apply: true })).error).toBeNull();
  expect(read()).toBe(pasted(FEE_FIXED, FEE));

  writeFiles(repo, { 'fee.py': `import os\n${pasted(FEE_FIXED, FEE_FIXED)}` });
  await call('undo', { id: job.id, by });
  expect(read()).toBe(`import os\n${pasted(FEE, FEE_FIXED)}`);
});

test('undo on a branch that lacks the change says so, and works where the change is', async () => {
  const { job, decide, call, repo, read, receipt } = await startFeeRig();
  const start = git(repo, 'rev-parse', 'HEAD').trim();
  expect(job.head).toEqual({ branch: 'main', commit: start, operation: null });
  git(repo, 'branch', 'old');
  expect((await decide(job, { apply: true })).receipt.written).toEqual({ head: job.head, files: 1 });
  commit(repo, {});
  git(repo, 'switch', '--quiet', 'old');

  await expect(call('undo', { id: job.id, by })).rejects.toMatchObject({
    reason: {
      code: 'change-absent',
      message: expect.stringContaining(`not in ${repo}, on branch old`),
      remedy: expect.stringContaining('on branch main'),
    },
  });
  expect((await receipt(job)).integration).toBe('applied');
  git(repo, 'switch', '--quiet', 'main');
  expect((await call('undo', { id: job.id, by })).integration).toBe('undone');
  expect(read()).toBe(FEE);
});

test('undo asks before it writes on another branch', async () => {
  const { job, decide, call, repo, read } = await startFeeRig();
  await decide(job, { apply: true });
  git(repo, 'switch', '--quiet', '--create', 'next');
  await expect(call('undo', { id: job.id, by })).rejects.toSatisfy(fault('checkout-changed', 'on branch next'));
  expect(read()).toBe(FEE_FIXED);
  expect((await call('undo', { id: job.id, by, anyway: true })).written.head.branch).toBe('next');
  expect(read()).toBe(FEE);
});

test('apply writes again what `git checkout .` removed, and one undo takes all of it out', async () => {
  const files = { 'test_more.py': FEE_TEST.replace('fee(5), 10', 'fee(1), 2') };
  const { job, decide, call, repo, read } = await startFeeRig({ task: { files } });
  await decide(job, { apply: true });
  git(repo, 'checkout', '.');

  expect(await call('apply', { id: job.id, by })).toMatchObject({ integration: 'applied', written: { files: 1 } });
  expect(read()).toBe(FEE_FIXED);
  expect(await call('apply', { id: job.id, by })).toMatchObject({ integration: 'applied', written: { files: 0 } });
  await call('undo', { id: job.id, by });
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test('a change that was thrown away can be recorded as undone, and then rejected', async () => {
  const { job, decide, call, repo } = await startFeeRig();
  await decide(job, { apply: true });
  git(repo, 'checkout', '.');
  await expect(call('undo', { id: job.id, by })).rejects.toSatisfy(fault('change-absent'));
  expect(await call('undo', { id: job.id, by, anyway: true })).toMatchObject({
    integration: 'undone',
    written: { files: 0 },
  });
  expect((await decide(job, { decision: 'reject' })).receipt.review).toBe('rejected');
});

test('undo does not take out a fix that the user had made first', async () => {
  const { job, decide, call, repo, read } = await startFeeRig();
  writeFiles(repo, { 'fee.py': FEE_FIXED });
  expect((await decide(job, { apply: true })).receipt.written.files).toBe(0);
  await expect(call('undo', { id: job.id, by })).rejects.toSatisfy(fault('change-absent', 'wrote nothing'));
  expect(read()).toBe(FEE_FIXED);
});

test('an applied job whose lines were edited since stays applied when apply or undo conflicts', async () => {
  const { job, decide, call, repo, receipt } = await startFeeRig();
  await decide(job, { apply: true });
  writeFiles(repo, { 'fee.py': FEE.replace('days + rate', 'rate * days') });
  for (const method of ['apply', 'undo'])
    await expect(call(method, { id: job.id, by })).rejects.toSatisfy(fault('conflict', 'line 3'));
  expect((await receipt(job)).integration).toBe('applied');
});

test('a child is not applied on a parent whose change has been removed, and both can be applied again', async () => {
  const script = [FEE_FIX, TIDY];
  const { job, decide, call, repo, read, submit, wait } = await startFeeRig({ script });
  const child = await wait(await submit({ ...FEE_TASK, kind: 'refactor', after: [job.id] }, { repo }));
  await decide(job, { apply: true });
  git(repo, 'checkout', '.');
  expect((await decide(child, { apply: true })).error.code).toBe('parent-not-applied');

  const decisions = [job, child].map(({ id, candidate }) => ({
    id,
    hash: candidate.hash,
    decision: 'accept',
    apply: true,
  }));
  for (const files of [1, 0]) {
    const done = { error: null, receipt: { written: { files } } };
    expect(await call('review', { decisions, by })).toMatchObject([done, done]);
  }
  expect(read()).toContain('rate * days');
});

/** Each leaves git stopped in the middle, with fee.py as it was. */
const OPERATIONS = {
  rebase: ['rebase', 'other'],
  'rebase --apply': ['rebase', '--apply', 'other'],
  merge: ['merge', 'other'],
  'cherry-pick': ['cherry-pick', 'other'],
  revert: ['revert', '--no-commit', 'HEAD'],
  bisect: ['bisect', 'start', 'HEAD', 'HEAD~2'],
};

test('apply refuses on another branch, on none and in mid-operation, unless told to write anyway', async () => {
  const { job, decide, call, repo, read, receipt } = await startFeeRig();
  git(repo, 'switch', '--quiet', '--create', 'other');
  commit(repo, { 'notes.txt': 'theirs\n' });
  const refusal = async () => (await decide(job, { apply: true })).error;
  expect(await refusal()).toMatchObject({
    code: 'checkout-changed',
    message: expect.stringMatching(new RegExp(`${repo}, on branch other .* belongs on branch main`)),
  });
  git(repo, 'switch', '--quiet', '--detach');
  expect((await refusal()).message).toContain('on no branch');

  git(repo, 'switch', '--quiet', 'main');
  for (const text of ['one\n', 'two\n']) commit(repo, { 'notes.txt': text });
  for (const [name, args] of Object.entries(OPERATIONS)) {
    try {
      git(repo, ...args);
    } catch {
      // It stops at the conflict.
    }
    expect((await refusal()).message, name).toMatch(new RegExp(`on branch main .*during \`git ${args[0]}\``));
    git(repo, args[0], args[0] === 'bisect' ? 'reset' : '--abort');
  }
  expect(await receipt(job)).toMatchObject({ review: 'accepted', integration: 'none' });
  expect(read()).toBe(FEE);

  git(repo, 'switch', '--quiet', 'other');
  expect((await call('apply', { id: job.id, by, anyway: true })).written.head.branch).toBe('other');
  expect((await call('undo', { id: job.id, by })).integration).toBe('undone');
  git(repo, 'switch', '--quiet', 'main');
  expect((await call('apply', { id: job.id, by })).integration).toBe('applied');
});

test('a job that was submitted during a merge applies during it', async () => {
  const { runFee, decide, repo } = await startFeeRig();
  git(repo, 'switch', '--quiet', '--create', 'other');
  commit(repo, { 'notes.txt': 'theirs\n' });
  git(repo, 'switch', '--quiet', 'main');
  git(repo, 'merge', '--no-ff', '--no-commit', 'other');
  expect((await decide(await runFee(), { apply: true })).receipt.written.head.operation).toBe('merge');
});

test('apply refuses from another worktree of the repository, and from nowhere else', async () => {
  const { job, decide, call, repo, runFee } = await startFeeRig();
  const linked = join(tempFolder(), 'linked');
  git(repo, 'worktree', 'add', '--quiet', linked);
  mkdirSync(join(repo, 'deep/down'), { recursive: true });
  const link = join(tempFolder(), 'link');
  symlinkSync(join(repo, 'deep/down'), link);
  await decide(job);

  await expect(call('apply', { id: job.id, by, from: linked })).rejects.toSatisfy(
    fault('checkout-changed', `not to your worktree ${linked}`),
  );
  for (const from of [link, tempFolder(), feeRepo(), join(repo, 'absent')])
    expect((await call('apply', { id: job.id, by, from })).integration).toBe('applied');

  const there = await runFee(linked);
  expect(there.head.branch).toBe('linked');
  await decide(there);
  await expect(call('apply', { id: there.id, by, from: link })).rejects.toSatisfy(fault('checkout-changed', repo));
});

const REFACTOR = { script: [TIDY], files: { 'fee.py': FEE_FIXED } };
const BEGUN = "\n    def test_begun(self):\n        self.fail('to do')\n";
const UNLOADABLE = { 'test_tax.py': 'from tax import tax\n' };
const PYTEST = ['python3 -m pytest -q'];
const UNREADABLE = { files: { 'fee.py': FEE_FIXED, 'tests/run.sh': 'grep -q rate fee.py\n' }, script: [TIDY] };

test.for([
  ['a refactor', { ...REFACTOR, task: { kind: 'refactor' } }, { 'test_fee.py': FEE_TEST + BEGUN }],
  ['a fix', {}, { 'test_fee.py': FEE_TEST + BEGUN }],
  ['a refactor, when pytest cannot load it', { ...REFACTOR, task: { kind: 'refactor', checks: PYTEST } }, UNLOADABLE],
  ['a fix, when pytest cannot load it', { task: { checks: PYTEST } }, UNLOADABLE],
  [
    'a refactor, under a runner that cannot be read',
    { ...UNREADABLE, task: { kind: 'refactor', checks: ['sh tests/run.sh'] } },
    { 'tests/run.sh': 'grep -q rate fee.py && grep -q tax fee.py\n' },
  ],
])('a failing test that the user has begun does not stop %s', async ([, setup, begun]) => {
  const { job, decide, repo, read } = await startFeeRig(setup);
  writeFiles(repo, begun);
  expect(await decide(job, { apply: true })).toMatchObject({ error: null, receipt: { written: { files: 1 } } });
  for (const [path, text] of Object.entries(begun)) expect(read(path)).toBe(text);
});

test('a newer test that a refactor breaks is a conflict, also beside one that fails anyway', async () => {
  const { job, decide, repo, read } = await startFeeRig({ ...REFACTOR, task: { kind: 'refactor' } });
  const broken = "\n    def test_order(self):\n        self.assertIn('days * rate', open('fee.py').read())\n";
  writeFiles(repo, { 'test_fee.py': FEE_TEST + BEGUN + broken });
  expect((await decide(job, { apply: true })).error).toMatchObject({
    code: 'conflict',
    message: expect.stringContaining('test_order'),
  });
  expect(read()).toBe(FEE_FIXED);
});

/** An apply whose recheck has begun, and lasts for some seconds or until the controller stops. */
async function slowApply(seconds) {
  const rig = await startFeeRig();
  const [neighbour, stranger] = [await rig.runFee(), await rig.runFee(feeRepo())];
  writeFiles(rig.repo, { 'test_slow.py': `import time\ntime.sleep(${seconds})\n` });
  const applying = rig.decide(rig.job, { apply: true });
  await expect
    .poll(async () => (await rig.events(rig.job, 'note')).at(-1)?.message, { timeout: 50_000 })
    .toContain('moved on');
  return { ...rig, neighbour, stranger, applying };
}

test('a slow recheck holds up no decision, and no apply in another repository', async () => {
  const { job, decide, call, neighbour, stranger, receipt } = await slowApply(500);
  expect((await decide(neighbour, { decision: 'reject' })).receipt.review).toBe('rejected');
  expect((await decide(stranger, { apply: true })).receipt.integration).toBe('applied');
  expect((await call('undo', { id: stranger.id, by })).integration).toBe('undone');
  expect((await receipt(job)).integration).toBe('none');
});

test('a rejection that comes during the recheck wins', async () => {
  const { job, decide, applying, read } = await slowApply(3);
  await decide(job, { decision: 'reject' }, { via: 'dock' });
  expect(await applying).toMatchObject({
    error: { blame: 'user' },
    receipt: { review: 'rejected', integration: 'none' },
  });
  expect(read()).toBe(FEE);
});

test('nothing is written to a branch that was checked out during the recheck', async () => {
  const { repo, applying, read } = await slowApply(3);
  git(repo, 'switch', '--quiet', '--create', 'next');
  expect((await applying).error.message).toMatch(/While the checks ran.*on branch next/);
  expect(read()).toBe(FEE);
});
