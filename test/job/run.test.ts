import { expect, test } from 'vitest';
import { startFeeRig } from '../controller/fee.ts';
import { startRig } from '../controller/rig.ts';
import { block, EXAMPLE, FIX, FIXED_LINE, STALL, WRONG_FIX } from '../support/example.ts';
import { git, writeFiles } from '../support/repo.ts';
import { OS_SANDBOX } from '../support/user.ts';

test('fixes the example with one small request, and touches nothing of the user’s', async () => {
  const { run, model, repo, events } = await startRig([{ text: FIX, usage: { input: 400, output: 30 } }]);
  const receipt = await run();

  expect(receipt).toMatchObject({
    execution: 'finished',
    verification: 'passed',
    review: 'pending',
    integration: 'none',
    reason: null,
    kind: 'fix',
    candidate: { files: ['clock.py'] },
    usage: { requests: 1, input_tokens: 400, output_tokens: 30 },
    model: { name: 'scripted', rule: 'default' },
    sandbox: { engine: OS_SANDBOX },
  });
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].bytes - Buffer.byteLength(Object.values(EXAMPLE).join(''))).toBeLessThanOrEqual(2500);
  const checks = await events(receipt, 'check');
  expect(checks.map(({ phase, passed }) => `${phase} ${passed}`)).toEqual([
    'baseline false',
    'edit true',
    'replication true',
  ]);
  expect(git(repo, 'status', '--porcelain', '--ignored')).toBe('');
});

test('works on the tree as it stood at submission, and never shows a secret', async () => {
  const { call, submit, wait, model, repo } = await startRig([FIX]);
  writeFiles(repo, { 'clock.py': `# uncommitted\n${EXAMPLE['clock.py']}`, '.env': 'TOKEN=hunter2' });
  await call('pause', { paused: true });
  const job = await submit({ context: ['**'] });
  writeFiles(repo, { 'clock.py': '# too late' });
  await call('pause', { paused: false });

  expect((await wait(job)).verification).toBe('passed');
  expect(model.requests[0].prompt).toContain('# uncommitted');
  expect(model.requests[0].prompt).not.toMatch(/hunter2|too late/);
});

test('feeds a failure back, and only extends the prompt', async () => {
  const { run, model } = await startRig([WRONG_FIX, block('clock.py', '        return None', `        ${FIXED_LINE}`)]);
  expect(await run()).toMatchObject({ verification: 'passed', usage: { requests: 2 } });
  const [first, second] = model.requests.map(({ body }) => body.messages);
  expect(second.slice(0, first.length)).toEqual(first);
  expect(second.at(-1).content).toContain('None');
});

test('a second attempt starts from the best candidate, and a failed job keeps it', async () => {
  const { run, model, call, events } = await startRig([
    WRONG_FIX,
    block('clock.py', '        return None', '        return 0'),
  ]);
  const receipt = await run({ limits: { requests: 1 } });

  expect(receipt).toMatchObject({
    execution: 'failed',
    verification: 'failed',
    review: 'none',
    reason: { code: 'requests-spent', blame: 'model' },
    candidate: { files: ['clock.py'] },
  });
  expect(await events(receipt, 'attempt-ended')).toHaveLength(2);
  expect(model.requests[1].prompt).toContain('return None');
  expect((await call('job', receipt)).failure).toContain('test_no_offset_is_utc');
});

test('samples start afresh with other seeds, and stop at the first that is verified', async () => {
  const { run, model, events } = await startRig([WRONG_FIX, FIX], { profile: { seed: 5, temperature: 0 } });
  const receipt = await run({ limits: { samples: 3, requests: 1 } });

  expect(receipt).toMatchObject({ verification: 'passed', usage: { requests: 2 } });
  expect(model.requests[1].prompt).toBe(model.requests[0].prompt);
  expect(model.requests.map(({ body }) => [body.options.seed, body.options.temperature])).toEqual([
    [5, 0],
    [7, 0.7],
  ]);
  expect(await events(receipt, 'note')).toMatchObject([{ message: 'Sample 2 of 3 starts afresh.' }]);
});

test('the next profile of a ladder takes over from the best candidate, on the record', async () => {
  const { run, events } = await startRig([
    WRONG_FIX,
    block('clock.py', '        return None', `        ${FIXED_LINE}`),
  ]);
  const receipt = await run({ ladder: ['other'], limits: { attempts: 1, requests: 1 } });

  expect(receipt).toMatchObject({ verification: 'passed', model: { name: 'other' }, usage: { requests: 2 } });
  expect((await events(receipt, 'admitted')).map(({ model }) => model)).toEqual(['scripted', 'other']);
  expect((await events(receipt, 'attempt-started')).map(({ attempt }) => attempt)).toEqual([1, 2]);
  expect((await events(receipt, 'note'))[0].message).toContain('other takes over from scripted');
});

test('an unproved result ends the job, after one request for a test and with no further try', async () => {
  const files = { 'clock.py': EXAMPLE['clock.py'].replace('        return moment\n', `        ${FIXED_LINE}\n`) };
  const edit = block('clock.py', 'fromisoformat(text)', 'fromisoformat(text.strip())');
  const { run, model, events } = await startRig([`${edit}DONE`, 'GIVE UP'], { files });
  const receipt = await run({ objective: 'Ignore spaces around it.', ladder: ['other'], limits: { samples: 2 } });

  expect(receipt).toMatchObject({ execution: 'finished', verification: 'unproved', review: 'pending', reason: null });
  expect(model.requests.map(({ prompt }) => prompt.includes('If no test fits'))).toEqual([false, true]);
  expect(await events(receipt, 'attempt-started')).toHaveLength(1);
});

test('green work that was never called finished is no result, until a later attempt stands by it', async () => {
  const edit = block('clock.py', 'fromisoformat(text)', 'fromisoformat(text.strip())');
  const files = { 'clock.py': EXAMPLE['clock.py'].replace('        return moment\n', `        ${FIXED_LINE}\n`) };
  const { run } = await startRig([edit, edit, 'DONE'], { files });
  const task = (attempts) => ({ kind: 'refactor', limits: { attempts, requests: 1 } });
  expect(await run(task(1))).toMatchObject({ verification: 'not_run', candidate: { files: ['clock.py'] } });
  expect(await run(task(2))).toMatchObject({ execution: 'finished', review: 'pending', usage: { requests: 2 } });
});

test('a question climbs its ladder too', async () => {
  const { run } = await startRig(['', 'It parses timestamps.']);
  const receipt = await run({ lane: 'advisory', context: ['clock.py'], ladder: ['other'] });
  expect(receipt).toMatchObject({ answer: 'It parses timestamps.', model: { name: 'other' } });
});

test('a ladder is not climbed for a fault that is not the model’s', async () => {
  const { run } = await startRig([{ text: FIX, fault: 'reset' }]);
  expect(await run({ ladder: ['other'], limits: { retries: 0 } })).toMatchObject({
    execution: 'failed',
    model: { name: 'scripted' },
  });
});

test('a claim of success verifies nothing', async () => {
  const { run } = await startRig(['Fixed, all tests pass.']);
  expect(await run()).toMatchObject({
    execution: 'failed',
    review: 'none',
    candidate: null,
    reason: { blame: 'model' },
  });
});

test('a check that cannot start costs no inference', async () => {
  const { run, model } = await startRig([FIX]);
  const receipt = await run({ checks: ['no-such-runner'] });
  expect(receipt.verification).toBe('not_run');
  expect(receipt.reason.blame).not.toBe('model');
  expect(receipt.reason.message).toContain('no-such-runner');
  expect(model.requests).toEqual([]);
});

test('sends no request that does not fit the context with its margin, and hands the task back', async () => {
  const { run, model } = await startRig([FIX], { profile: { context: 1200, max_output: 100 } });
  expect(await run()).toMatchObject({ lane: 'handoff', execution: 'refused', usage: { requests: 0 } });
  expect(model.requests).toEqual([]);
});

test('the output budget caps each request and ends the attempt', async () => {
  const { run, model } = await startRig([
    { text: WRONG_FIX, usage: { input: 9, output: 60 } },
    { text: 'Hm', fault: 'length' },
  ]);
  expect((await run({ limits: { attempts: 1, output_tokens: 100 } })).reason.code).toBe('output-spent');
  expect(model.requests.map(({ body }) => body.options.num_predict)).toEqual([100, 40]);
});

test('an attempt ends at its deadline', async () => {
  const { run } = await startRig([STALL]);
  const receipt = await run({ limits: { attempts: 1, attempt_seconds: 2 } });
  expect(receipt).toMatchObject({ execution: 'failed', reason: { code: 'attempt-timed-out' } });
});

test.for(['no-end', 'reset', 'error'])(
  'a stream that ends by %s yields no edit, and is retried on the record',
  async (fault) => {
    const { run, events } = await startRig([{ text: FIX, fault }]);
    const receipt = await run({ limits: { retries: 1 } });
    expect(receipt).toMatchObject({
      candidate: null,
      reason: { code: 'stream-broken', blame: 'infrastructure' },
      usage: { requests: 2 },
    });
    expect((await events(receipt, 'request-done')).map(({ end }) => end)).toEqual(['broken', 'broken']);
  },
);

test('retries can be set to zero', async () => {
  const { run } = await startRig([{ text: FIX, fault: 'no-end' }, FIX]);
  expect(await run({ limits: { retries: 0 } })).toMatchObject({ verification: 'not_run', usage: { requests: 1 } });
});

test('a model that changes during the job is sent nothing more', async () => {
  const rig = await startRig(() => {
    rig.model.facts.digest = 'ab'.repeat(32);
    return WRONG_FIX;
  });
  expect(await rig.run()).toMatchObject({ reason: { blame: 'admission' }, usage: { requests: 1 } });
});

test('a cancel closes the request and keeps its text, with the counters unknown', async () => {
  const { submit, model, call, events } = await startRig([STALL]);
  const job = await submit();
  const request = await model.request(0);

  expect(await call('cancel', job)).toMatchObject({
    execution: 'cancelled',
    reason: { blame: 'user' },
    usage: { requests: 1, input_tokens: null, output_tokens: null },
  });
  expect((await request.closed).aborted).toBe(true);
  expect(await events(job, 'request-done')).toMatchObject([{ end: 'cancelled' }]);
});

test('tests that come with the task are applied with the patch', async () => {
  const { run } = await startRig([FIX]);
  const files = { 'test_more.py': EXAMPLE['test_clock.py'] };
  expect(await run({ files })).toMatchObject({
    verification: 'passed',
    candidate: { files: ['clock.py', 'test_more.py'] },
  });
});

test('answers a question with no sandbox, even where none can be had', async () => {
  const { run, user, model, decide } = await startRig(['It parses timestamps.']);
  user.configure(
    `default_model = "scripted"\n${model.profile()}[sandbox]\nengine = "${process.platform === 'darwin' ? 'bubblewrap' : 'seatbelt'}"`,
  );
  const receipt = await run({ objective: 'What does it do?', lane: 'advisory', context: ['clock.py'] });

  expect(receipt).toMatchObject({
    answer: 'It parses timestamps.',
    verification: 'not_run',
    review: 'pending',
    sandbox: null,
  });
  expect((await decide(receipt, { apply: true })).receipt).toMatchObject({ review: 'accepted', integration: 'none' });
});

test('works out test strength once the queue is quiet', async () => {
  const unneeded = block(
    'clock.py',
    '    moment = datetime.fromisoformat(text)',
    '    moment = datetime.fromisoformat(text.strip())',
  );
  const { run, call } = await startRig([unneeded + FIX]);
  const receipt = await run();
  const flags = async () => (await call('job', receipt)).evidence.flags;
  await expect.poll(flags, { timeout: 50_000 }).toMatchObject([{ code: 'untested-change', path: 'clock.py', line: 6 }]);
});

test('the example is not solved by taking local time for UTC', async () => {
  const local = block('clock.py', '        return moment', '        return moment.astimezone(timezone.utc)');
  const { run } = await startRig([local]);
  expect((await run({ limits: { attempts: 1, requests: 1 } })).verification).toBe('failed');
});

test('a model that stops with a test bent is not said to have left the checks red', async () => {
  const bend = block('test_fee.py', '        self.assertEqual(fee(5), 10)', '        self.assertEqual(fee(5), 7)');
  const { job } = await startFeeRig({ script: [bend, 'DONE'] });
  expect(job.reason).toMatchObject({ code: 'tests-changed', remedy: expect.stringContaining('--update-tests') });
});

test('a model that may change no test is not asked for one', async () => {
  const { run, model } = await startRig(['GIVE UP'], {
    files: { 'test_other.py': 'import unittest\n\nclass T(unittest.TestCase):\n    def test_a(self):\n        pass\n' },
  });
  const task = { objective: 'Accept a trailing space', checks: ['python3 -m unittest -q test_other'] };
  await run(task);
  await run({ ...task, write: ['clock.py'] });
  expect(model.requests.map(({ prompt }) => prompt.includes('add a test'))).toEqual([true, false]);
});
