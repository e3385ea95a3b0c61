import { expect, test } from 'vitest';
import { fault } from '../repo/support.ts';
import { block } from '../support/example.ts';
import { writeFiles } from '../support/repo.ts';
import { FEE, FEE_FIX, FEE_FIXED, FEE_PATCH, FEE_TASK, feeRepo, startFeeRig, TIDY } from './fee.ts';
import { by } from './rig.ts';

const PERSON = { via: 'dock' };
const OTHER_FIX = block('fee.py', '    return days + rate', '    return rate * days');

test.for(['reject', 'escalate'])(
  'a person’s %s stands against scripts and supervisors, by every route',
  async (decision) => {
    const { job, decide, call, read, receipt } = await startFeeRig();
    const closed = (await decide(job, { decision, reason: 'Not like this' }, PERSON)).receipt;

    for (const via of ['script', 'mcp']) {
      const other = decision === 'reject' ? 'escalate' : 'reject';
      for (const tried of ['accept', 'repair', 'reopen', other]) {
        const { error } = await decide(job, { decision: tried, patch: FEE_PATCH, apply: true }, { via });
        expect(error.code, tried).toBe('already-decided');
      }
      expect((await decide(job, { decision, reason: 'Mine now' }, { via })).error).toBeNull();
      for (const note of [undefined, 'Once more'])
        await expect(call('retry', { id: job.id, note, by: { via } })).rejects.toSatisfy(fault('already-decided'));
      await expect(call('apply', { id: job.id, by: { via }, anyway: true })).rejects.toSatisfy(fault('not-accepted'));
    }
    expect(await receipt(job)).toEqual(closed);
    expect(read()).toBe(FEE);
  },
);

test('nor does the same change land under another job, even in a file that has moved on', async () => {
  const { job, decide, call, read, repo, runFee } = await startFeeRig({
    script: [FEE_FIX, FEE_FIX, FEE_FIX, OTHER_FIX, FEE_FIX],
  });
  const early = await runFee();
  await decide(early);
  await decide(job, { decision: 'reject' }, PERSON);
  await expect(call('apply', { id: early.id, by })).rejects.toSatisfy(fault('already-decided', job.id));

  writeFiles(repo, { 'fee.py': `import os\n${FEE}` });
  const [twin, different] = [await runFee(), await runFee()];
  expect(twin.candidate.hash).not.toBe(job.candidate.hash);
  expect((await decide(twin, { apply: true })).error.message).toContain(`same change as ${job.id}`);
  expect((await decide(different, { decision: 'repair', patch: FEE_PATCH, apply: true })).error.code).toBe(
    'already-decided',
  );
  expect(read()).toBe(`import os\n${FEE}`);

  expect((await decide(different)).error).toBeNull();
  expect((await decide(await runFee(feeRepo()), { apply: true })).error).toBeNull();
  await decide(twin, {}, PERSON);
  expect((await call('apply', { id: twin.id, by })).integration).toBe('applied');
});

test('a script cannot take back its own rejection either, but may try the task again', async () => {
  const { job, decide, call, wait } = await startFeeRig();
  await decide(job, { decision: 'reject' });
  expect((await decide(job, { decision: 'repair', patch: FEE_PATCH })).error.code).toBe('already-decided');
  expect((await decide(await wait(await call('retry', { id: job.id, by })), { apply: true })).error).toBeNull();
});

test('a person takes a rejection back, by reopening or by accepting', async () => {
  const { job, decide, read, repo, submit, wait } = await startFeeRig({
    script: [FEE_FIX, TIDY],
  });
  const child = await wait(await submit({ ...FEE_TASK, kind: 'refactor', after: [job.id] }, { repo }));
  expect((await decide(job, { decision: 'reopen' }, PERSON)).error.code).toBe('not-turned-down');
  await decide(job, { decision: 'reject' }, PERSON);

  expect((await decide(job, { decision: 'reopen' }, PERSON)).receipt).toMatchObject({
    review: 'pending',
    decision: null,
  });
  expect((await decide(job, { apply: true })).error).toBeNull();
  expect(read()).toBe(FEE_FIXED);
  expect((await decide(child, {}, { via: 'terminal' })).receipt).toMatchObject({ review: 'accepted', reason: null });
});

test('a rejection that comes while a repair is verified wins', async () => {
  const { job, decide, read } = await startFeeRig();
  const repairing = decide(job, {
    decision: 'repair',
    patch: FEE_PATCH.replace('days * rate', 'rate * days'),
    apply: true,
  });
  await decide(job, { decision: 'reject' }, PERSON);
  expect(await repairing).toMatchObject({ error: { code: 'already-decided' }, receipt: { review: 'rejected' } });
  expect(read()).toBe(FEE);
});
