import { describe, expect, it, vi } from 'vitest';
import { Busy, patiently } from '../../main/models/busy.ts';
import { retryAfterMs } from '../../main/models/servers/refusals.ts';
import { busyFor } from '../support/scripted-model.ts';
import { configOf, fault, modelsOn, NO_CONFIG, never, say, scripted, serve } from './rig.ts';

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

describe('the pauses', () => {
  async function pausesAfter(asked: number[], limitMs = 3_600_000) {
    const pauses: number[] = [];
    const work = async () =>
      pauses.length < asked.length ? Promise.reject(new Busy(429, '', asked[pauses.length])) : 'done';
    const end = await patiently(work, { limitMs, onPause: (_, ms) => pauses.push(ms) }).catch(
      ({ reason }) => reason.code,
    );
    return [...pauses, end];
  }

  it('double, up to five seconds', async () => {
    expect(await pausesAfter(Array(7).fill(0))).toEqual([250, 500, 1000, 2000, 4000, 5000, 5000, 'done']);
  });

  it('are never shorter than the server asks', async () => {
    expect(await pausesAfter([30_000, 1])).toEqual([30_000, 500, 'done']);
  });

  it('are not begun when they would pass the limit', async () => {
    expect(await pausesAfter([0, 600_000], 599_000)).toEqual([250, 'server-busy']);
  });
});

it.each([
  ['7', 7000],
  ['0.5', 500],
  ['Fri, 01 Jan 1999 00:01:30 GMT', 90_000],
  ['Thu, 31 Dec 1998 00:00:00 GMT', 0],
  ['-3', 0],
  ['soon', 0],
  [undefined, 0],
])('Retry-After: %s is %i ms, by the server’s clock', (after, ms) => {
  expect(retryAfterMs({ 'retry-after': after, date: 'Fri, 01 Jan 1999 00:00:00 GMT' })).toBe(ms);
});

it.each([
  [503, 'Loading model', 'server-busy'],
  [429, 'Slow down', 'server-busy'],
  [529, 'Overloaded', 'server-busy'],
  [503, 'out of memory', 'model-too-large'],
  [429, 'You exceeded your quota; check your billing details', 'request-refused'],
])('%i %s is %s, to a question and to a request', async (status, error, code) => {
  const { model, server } = await scripted([], { backend: 'openai' });
  server.facts.busy = () => ({ status, error, headers: { 'retry-after': '3' } });
  const expected = { ...fault(code), ...(code === 'server-busy' && { retryAfterMs: 3000 }) };
  await expect(model.identify(never)).rejects.toMatchObject(expected);
  await expect(say(model)).rejects.toMatchObject(expected);
});

it('is busy when a stream begins by saying so', async () => {
  const routes = { '/v1/chat/completions': { error: { code: 503, message: 'Loading model' } } };
  const { model } = await scripted([], { backend: 'openai' }, { routes });
  await expect(say(model)).rejects.toMatchObject(fault('server-busy'));
});

it('is not busy behind a gateway that answers 503 on the routes that it does not pass on', async () => {
  const busy = (path: string) => !path.startsWith('/v1/') && { status: 503, error: 'No server is available' };
  const { model } = await scripted(['Hello.'], { backend: 'openai' }, { busy });
  expect(await model.identify(never)).toMatchObject({ engine: null });
  expect(await model.load(never)).toMatchObject({ context: null });
  expect((await say(model)).text).toBe('Hello.');
});

it('lists a busy model as ready, and says that it is busy', async () => {
  const { url, model } = await serve([], { busy: busyFor(Infinity) });
  const [listed] = await modelsOn().list(configOf({ m: { backend: 'ollama', url, model } }));
  expect(listed).toMatchObject({ state: 'ready', note: 'The model server is busy (503 Loading model).' });
});

it.each([null, 'scripted:latest'])('finds the model %s on a server that is still loading it', async (name) => {
  vi.stubEnv('UNDERSTUDY_DISCOVER', (await serve([], { busy: busyFor(3) })).url);
  const said: string[] = [];
  const profile = await modelsOn().resolve(NO_CONFIG, name, undefined, (message) => said.push(message));
  expect(profile.model).toBe('scripted:latest');
  expect(said).toHaveLength(3);
});

it('does not wait for some other busy program on a usual port', async () => {
  vi.stubEnv('UNDERSTUDY_DISCOVER', (await serve([], { busy: busyFor(Infinity, { error: 'Maintenance' }) })).url);
  await expect(modelsOn().resolve(NO_CONFIG, null)).rejects.toMatchObject(fault('model-not-downloaded'));
});
