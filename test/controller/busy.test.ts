import { describe, expect, test } from 'vitest';
import { FIX } from '../support/example.ts';
import { busyFor } from '../support/scripted-model.ts';
import { startRig } from './rig.ts';

const CHAT = '/api/chat';
const TIGHT = { limits: { attempts: 1, requests: 1, retries: 0 } };
const WAITING = /^Waiting for the model server \(\d+ Loading model; next try in .+\)$/;

/** A job that was submitted while its server was free, and starts when `busy` holds. */
async function startJob(busy, task: object = TIGHT, profile = {}, script = [FIX]) {
  const rig = await startRig(script, { profile });
  rig.model.facts.routes['/apply-template'] = { prompt: 'rendered' };
  rig.model.facts.routes['/tokenize'] = { tokens: [1, 2, 3] };
  rig.model.facts.routes['/props'] = { build_info: 'b1' };
  await rig.call('pause', { paused: true });
  const job = await rig.submit(task);
  rig.model.facts.busy = busy;
  await rig.call('pause', { paused: false });
  const waits = async () => (await rig.events(job, 'waiting')).filter(({ message }) => WAITING.test(message));
  return { ...rig, job, waits };
}

describe.each([503, 429])('a server that answers %i', (status) => {
  test.each([
    ['ollama', 'admission', '/api/tags'],
    ['ollama', 'the load', '/api/generate'],
    ['ollama', 'the request', CHAT],
    ['llama.cpp', 'admission', '/props'],
    ['llama.cpp', 'the count', '/tokenize'],
    ['llama.cpp', 'the request', '/v1/chat/completions'],
    ['openai', 'admission', '/v1/models'],
    ['openai', 'the request', '/v1/chat/completions'],
  ])('as %s, at %s, is waited for at no cost in requests', async (backend, _step, path) => {
    const { job, wait, waits, events, model } = await startJob(busyFor(2, { status }, path), TIGHT, { backend });
    expect(await wait(job)).toMatchObject({ verification: 'passed', usage: { requests: 1 } });
    expect(await waits()).toHaveLength(1);
    expect((await events(job, 'request-done')).map(({ end }) => end)).toEqual(['stop']);
    expect(model.requests).toHaveLength(1);
  });
});

test('a server that is busy on every route just before the request is not taken for another', async () => {
  const everywhere = busyFor(2);
  const { job, wait, waits, model } = await startJob(
    (path) => path !== '/tokenize' && model.log.includes('POST /tokenize') && everywhere(path),
    TIGHT,
    { backend: 'llama.cpp' },
  );
  expect((await wait(job)).verification).toBe('passed');
  expect(await waits()).toHaveLength(1);
});

test('a question waits too', async () => {
  const { job, wait } = await startJob(busyFor(1, {}, CHAT), { lane: 'advisory', checks: [] }, {}, ['It is UTC.']);
  expect(await wait(job)).toMatchObject({ answer: 'It is UTC.', usage: { requests: 1 } });
});

test.each(['/api/tags', '/api/generate', CHAT])(
  'a wait at %s is the job’s step, and can be cancelled',
  async (path) => {
    const { job, wait, call, receipt } = await startJob(busyFor(1, { headers: { 'retry-after': '900' } }, path));
    await expect.poll(async () => (await receipt(job)).step).toMatch(WAITING);
    await call('cancel', { id: job.id });
    expect(await wait(job)).toMatchObject({ execution: 'cancelled', usage: { input_tokens: 0, inference_ms: 0 } });
  },
);

test.each([
  ['/api/tags', {}, 1],
  [CHAT, {}, 1],
  [CHAT, { 'retry-after': '3600' }, 1800],
])('busy for ever at %s with %j, the server is blamed within %i s', async (path, headers, attempt_seconds) => {
  const { job, wait, events } = await startJob(busyFor(Infinity, { headers }, path), { limits: { attempt_seconds } });
  expect(await wait(job)).toMatchObject({
    execution: 'failed',
    reason: { code: 'server-busy', blame: 'infrastructure', message: expect.stringContaining('busy') },
  });
  expect((await events(job, 'attempt-started')).length).toBeLessThan(2);
});

test('an attempt whose time went to waiting is not blamed on the model', async () => {
  const busy = busyFor(1, { headers: { 'retry-after': '2' } }, CHAT);
  const { job, wait } = await startJob(busy, { limits: { attempt_seconds: 3 } }, {}, [{ fault: 'hang' }]);
  expect((await wait(job)).reason).toMatchObject({ code: 'server-busy', blame: 'infrastructure' });
});

test('no code goes to another model that the server loaded meanwhile', async () => {
  const rig = await startJob((path) => {
    if (path === CHAT) rig.model.facts.digest = 'ab'.repeat(32);
    return path === CHAT && { status: 503 };
  });
  expect((await rig.wait(rig.job)).reason.code).toBe('identity-changed');
  expect(rig.model.log.filter((line) => line.endsWith(CHAT))).toHaveLength(1);
});

test('a submission waits to learn the context that the server is loading', async () => {
  const { run, model } = await startRig([FIX], { profile: { backend: 'openai' } });
  Object.assign(model.facts, { context: 8192, busy: busyFor(4) });
  expect(await run(TIGHT)).toMatchObject({ verification: 'passed' });
});
