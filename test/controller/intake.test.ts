import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parentsFirst } from '../../main/controller/intake/batch-order.ts';
import { block, CHECK, EXAMPLE, FIX, FIXED_LINE, STALL } from '../support/example.ts';
import { writeFiles } from '../support/repo.ts';
import { by, startRig } from './rig.ts';

test('the model is the override, else the selection, else the repository’s, else the default', async () => {
  const { call, submit, repo, receipt } = await startRig([FIX]);
  await call('pause', { paused: true });
  const first = await submit();
  writeFiles(repo, { '.understudy.toml': 'default_model = "other"' });
  expect((await submit()).model).toEqual({ name: 'other', rule: 'repository' });
  await call('selectModel', { name: 'scripted' });
  expect((await submit()).model).toEqual({ name: 'scripted', rule: 'selection' });
  expect((await submit({ model: 'other' })).model).toEqual({ name: 'other', rule: 'override' });
  expect((await receipt(first)).model).toEqual({ name: 'scripted', rule: 'default' });
});

test.for([
  ['a risky path', 'risky = ["clock.py"]', { write: ['*.py'] }, 'risky-path'],
  ['a model that is not allowed', 'allowed_models = ["other"]', {}, 'model-not-allowed'],
  ['a file beyond the context', '', { context: ['big.txt'], lane: 'advisory' }, 'too-large'],
])('hands back %s at once', async ([, settings, task, code]) => {
  const files = { '.understudy.toml': settings, 'big.txt': 'word after word\n'.repeat(100_000) };
  const { submit, model } = await startRig([FIX], { files });
  expect(await submit(task)).toMatchObject({ lane: 'handoff', execution: 'refused', reason: { code } });
  expect(model.requests).toEqual([]);
});

test.for([
  [{ chekcs: 'x' }, 'Task 2: unknown key "chekcs"'],
  [{ write: ['../elsewhere'] }, 'outside the repository'],
  [{ context: ['clok.py'] }, '"clok.py" in context matches no file'],
  [{ files: { '.git/config': '' } }, 'cannot supply ".git/config"'],
  [{ after: ['nobody'] }, 'There is no job "nobody"'],
  [{ name: 'a', after: ['a'] }, 'wait for each other: a → a'],
  [{ model: 'othr' }, 'othr'],
  [{ files: { 'test_big.py': 'x'.repeat(2 ** 20) } }, 'larger than 1 MiB'],
])('one bad task refuses its whole batch (%#)', async ([task, message]) => {
  const { submitAll, call } = await startRig([FIX]);
  await expect(submitAll([{}, task])).rejects.toThrow(message);
  expect(await call('jobs')).toEqual({ jobs: [], total: 0 });
});

test('a repeated call finds its job, even after the tree has changed', async () => {
  const { submit, repo, call } = await startRig([STALL]);
  const job = await submit({}, { reuse: true });
  writeFiles(repo, { 'notes.txt': 'meanwhile' });
  expect((await submit({}, { reuse: true })).id).toBe(job.id);
  expect((await submit({ objective: 'Another' }, { reuse: true })).id).not.toBe(job.id);
  await call('cancel', job);
  expect((await submit({}, { reuse: true })).id).not.toBe(job.id);
});

test('the repository supplies the checks', async () => {
  const { run } = await startRig([FIX], { files: { '.understudy.toml': `checks = "${CHECK}"` } });
  expect((await run({ checks: undefined })).verification).toBe('passed');
});

test('in a monorepo, checks and paths start at the project around the folder, also on a retry', async () => {
  const files = { 'libs/time/pyproject.toml': '', 'libs/time/docs/a.md': '' };
  for (const [name, text] of Object.entries(EXAMPLE)) files[`libs/time/${name}`] = text;
  const fix = block('libs/time/clock.py', '        return moment', `        ${FIXED_LINE}`);
  const { submit, wait, repo, call } = await startRig([fix], { files });

  const receipt = await wait(await submit({ write: ['clock.py'] }, { repo: join(repo, 'libs/time/docs') }));
  expect(receipt).toMatchObject({ verification: 'passed', candidate: { files: ['libs/time/clock.py'] } });
  expect(await wait(await call('retry', { id: receipt.id, by }))).toMatchObject({
    verification: 'passed',
    retry_of: receipt.id,
  });
});

test('any acyclic batch is ordered parents first', () => {
  const batches = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12 })
    .map((links) =>
      links.map((parents, index) => ({ name: `t${index}`, after: index ? parents.map((n) => `t${n % index}`) : [] })),
    )
    .chain((tasks) => fc.shuffledSubarray(tasks, { minLength: tasks.length }));
  const property = fc.property(batches, (tasks) => {
    const names = parentsFirst(tasks).map(({ name }) => name);
    expect(names.toSorted()).toEqual(tasks.map(({ name }) => name).toSorted());
    for (const { name, after } of tasks)
      for (const parent of after) expect(names.indexOf(parent)).toBeLessThan(names.indexOf(name));
  });
  return fc.assert(property, { seed: 1 });
});
