import { expect, test } from 'vitest';
import { block, FIX, FIXED_LINE, WRONG_FIX } from '../support/example.ts';
import { startRig } from './rig.ts';

const mend = (lines: string) => block('clock.py', '        return None', lines);
const SHORT = mend(`        ${FIXED_LINE}`);
const LONG = mend(`        aware = moment.replace(tzinfo=timezone.utc)\n        return aware`);

/** Gives the replies only once all of them have been asked for, which takes requests that are open together. */
function together(first: string[], replies: string[]) {
  const all = Promise.withResolvers<void>();
  return async (_request, index) => {
    if (index < first.length) return first[index];
    if (index === first.length + replies.length - 1) all.resolve();
    await all.promise;
    return replies[index - first.length];
  };
}

test('after a failed reply, idle slots sample side by side, and the smallest green one is kept', async () => {
  const rig = await startRig(together([WRONG_FIX], [LONG, mend('        return 1'), SHORT]), { profile: { slots: 3 } });
  const job = await rig.run();
  expect([job.verification, job.usage.requests]).toEqual(['passed', 4]);
  await rig.decide(job, { apply: true });
  expect(rig.read('clock.py')).toContain(FIXED_LINE);
  expect(rig.model.requests.filter(({ body }) => body.options.temperature >= 0.7)).toHaveLength(2);
  expect((await rig.events(job, 'check')).filter(({ phase }) => phase === 'edit')).toHaveLength(4);
});

test('a first reply that is right costs one request, however many slots are idle', async () => {
  const rig = await startRig([FIX], { profile: { slots: 3 } });
  expect((await rig.run()).usage.requests).toBe(1);
});

test('a task that asks for samples uses them from the start', async () => {
  const rig = await startRig(together([], [WRONG_FIX, FIX]), { profile: { slots: 2 } });
  const job = await rig.run({ limits: { samples: 2 } });
  expect([job.verification, job.usage.requests]).toEqual(['passed', 2]);
});

test('a slot that another job holds is not used', async () => {
  const held = Promise.withResolvers<string>();
  const script = ({ prompt }) =>
    prompt.includes('Hold') ? held.promise : prompt.includes('return None') ? SHORT : WRONG_FIX;
  const rig = await startRig(script, { profile: { slots: 2 } });
  const other = await rig.submit({ objective: 'Hold on: timestamps without an offset are UTC' });
  await rig.model.request(0);
  expect((await rig.run()).usage.requests).toBe(2);
  held.resolve(FIX);
  expect((await rig.wait(other)).verification).toBe('passed');
});

test('a spare that hangs or breaks does not hold the job up', async () => {
  const spares = [{ fault: 'hang' }, { fault: 'reset' }];
  const script = ({ body }, index) => (index === 0 ? WRONG_FIX : body.options.temperature ? spares.pop() : SHORT);
  const rig = await startRig(script, { profile: { slots: 3 } });
  const job = await rig.run({ limits: { retries: 0 } });
  expect([job.verification, job.usage.requests]).toEqual(['passed', 4]);
});

test.each([
  [{}, [false, undefined]],
  [{ reasoning_effort: 'high' }, ['high', 'high']],
  [{ reasoning_effort: 'off' }, [false, false]],
])('a model that can do both, with %j, is told to think: %j', async (profile, thinks) => {
  const rig = await startRig([WRONG_FIX, SHORT], { profile });
  rig.model.facts.capabilities.push('thinking');
  expect((await rig.run()).verification).toBe('passed');
  expect(rig.model.requests.map(({ body }) => body.think)).toEqual(thinks);
});
