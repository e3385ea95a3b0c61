import { expect, test } from 'vitest';
import { fault } from '../repo/support.ts';
import { githubToken, MASK } from '../secrets/made-up.ts';
import { block, EXAMPLE, FIX, FIXED_LINE } from '../support/example.ts';
import { writeFiles } from '../support/repo.ts';
import { by, startRig } from './rig.ts';

const TOKEN = githubToken();
const PADDING = Array.from({ length: 9 }, (_, index) => `        self.n${index} = ${index}\n`).join('');
const SHOP = `TOKEN = "${TOKEN}"\nNAME = "shop"\n\n\nclass Cart:\n    def clear(self):\n${PADDING}        self.size = 0\n`;
const WIDE = [
  FIX,
  'MOVE shop.py -> store.py',
  block('store.py', 'NAME = "shop"', 'NAME = "store"\nOPEN = True'),
  block('store.py', '        self.size = 0', '        self.size = None'),
  'DONE',
].join('\n');
const TASK = { objective: 'Timestamps without an offset are UTC, and also rename the shop everywhere' };

const changed = ({ files }) =>
  files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines.filter((line) => line[0] !== ' ')));
const shownOf = ({ id, candidate }) => ({ id, hash: candidate.hash });

test('a candidate is read with its renames, headings and whole files, and no secret', async () => {
  const { run, call } = await startRig([WIDE, 'DONE'], { files: { 'shop.py': SHOP } });
  const job = await run(TASK);
  const { files, views, hash } = await call('changes', { id: job.id });
  expect({ views, hash }).toEqual({ views: ['all'], hash: job.candidate.hash });
  expect(files).toMatchObject([
    { path: 'clock.py' },
    { path: 'store.py', old_path: 'shop.py', added: 3, removed: 2, length: 17 },
  ]);
  expect(await call('hunkHeadings', shownOf(job))).toEqual([
    ['clock.py', ['def parse_timestamp(text):']],
    ['store.py', [null, 'Cart › def clear(self):']],
  ]);

  const text = await call('fileText', { ...shownOf(job), path: 'store.py' });
  expect(text).toMatch(MASK);
  expect(text + JSON.stringify(files)).not.toContain(TOKEN);
  await expect(call('fileText', { ...shownOf(job), path: 'test_clock.py' })).rejects.toSatisfy(fault('no-such-file'));
  await expect(call('fileText', { id: job.id, hash: '000000', path: 'store.py' })).rejects.toSatisfy(
    fault('wrong-hash'),
  );
  await expect(call('changes', { id: job.id, view: 'since' })).rejects.toSatisfy(fault('no-such-view'));
});

test('what is left of a candidate is proved again, and the whole can be brought back', async () => {
  const { run, call, decide, read, receipt } = await startRig([WIDE, 'DONE'], { files: { 'shop.py': SHOP } });
  const job = await run(TASK);
  const leaveOut = (from, ...parts) => call('leaveOut', { ...shownOf(from), parts, by });

  await expect(leaveOut(job, { path: 'clock.py' })).rejects.toSatisfy(fault('rest-failed'));
  await expect(leaveOut(job, { path: 'clock.py', hunk: 1 })).rejects.toSatisfy(fault('no-such-hunk'));
  await expect(leaveOut(job, { path: 'clock.py', hunk: 0 }, { path: 'store.py' })).rejects.toSatisfy(
    fault('nothing-left'),
  );
  expect((await receipt(job)).candidate).toEqual(job.candidate);

  const small = await leaveOut(job, { path: 'store.py' });
  expect(small).toMatchObject({ review: 'pending', verification: 'passed', candidate: { files: ['clock.py'] } });
  expect((await decide(job)).error.code).toBe('wrong-hash');
  expect((await call('changes', { id: job.id, view: 'left-out' })).files).toMatchObject([{ old_path: 'shop.py' }]);
  expect((await call('restoreWhole', { ...shownOf(small), by })).candidate).toEqual(job.candidate);
  expect((await call('changes', { id: job.id })).views).toEqual(['all']);

  const part = await leaveOut(job, { path: 'store.py', hunk: 0 });
  expect((await decide(part, { apply: true })).error).toBeNull();
  expect(read('store.py')).toBe(SHOP.replace('size = 0', 'size = None'));
  expect(read('clock.py')).toContain(FIXED_LINE);
  await expect(call('restoreWhole', { ...shownOf(part), by })).rejects.toSatisfy(fault('not-pending'));
});

test("what changed since the last review holds none of the user's own edits", async () => {
  const comment = `${block('clock.py', `        ${FIXED_LINE}`, `        ${FIXED_LINE}  # UTC`)}DONE`;
  const { run, call, wait, repo } = await startRig([FIX, comment]);
  const job = await run();
  writeFiles(repo, { 'clock.py': `# Mine\n${EXAMPLE['clock.py']}` });
  const { id } = await wait(await call('retry', { id: job.id, note: 'Say why', by }));
  const since = await call('changes', { id, view: 'since' });
  expect(since.views).toEqual(['all', 'since']);
  expect(changed(since)).toEqual([`-        ${FIXED_LINE}`, `+        ${FIXED_LINE}  # UTC`]);
});

test('a note on an answer is a follow-up question, and an accepted answer stays accepted', async () => {
  const { run, call, wait, decide, receipt, model, user, repo } = await startRig([
    'In clock.py.',
    'Its tests.',
    'Two.',
  ]);
  const first = await run({ objective: 'Where is it parsed?', lane: 'advisory', checks: undefined });
  const second = await wait(await call('retry', { id: first.id, note: 'Who calls it?', by }));
  expect(second).toMatchObject({ answer: 'Its tests.', review: 'pending', revises: first.id });
  expect((await receipt(first)).review).toBe('rejected');

  await call('pause', { paused: true });
  const { json: queued } = await user.cli(repo, 'retry', second.id, '--note', 'How many?', '--json');
  await decide(second);
  await call('pause', { paused: false });
  const third = await wait(queued);
  expect(third.answer).toBe('Two.');
  expect(model.requests[2].prompt).toMatch(
    /Where is it parsed\?.*In clock\.py\..*Who calls it\?.*Its tests\..*How many\?$/s,
  );
  expect(await receipt(second)).toMatchObject({ review: 'accepted', revised_by: third.id });
  expect(await call('earlierAnswers', { id: third.id })).toEqual([
    { question: 'Where is it parsed?', answer: 'In clock.py.' },
    { question: 'Who calls it?', answer: 'Its tests.' },
  ]);
  await wait(await call('retry', { id: second.id, note: 'And why?', by }));
  expect((await receipt(second)).review).toBe('accepted');
});

test("a retry keeps the task's model, unless it asks for the usual one", async () => {
  const { run, call } = await startRig(['In clock.py.']);
  const { id } = await run({ objective: 'Where?', lane: 'advisory', checks: undefined, model: 'other' });
  expect((await call('retry', { id, by })).model.name).toBe('other');
  expect((await call('retry', { id, model: null, by })).model).toMatchObject({ name: 'scripted', rule: 'default' });
});
