import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MOST_TIMES_PASSED_OVER, nextToStart, passOver } from '../../main/controller/queue/schedule.ts';
import { startHost } from '../../main/host.ts';
import { FIX, STALL, WRONG_FIX } from '../support/example.ts';
import { startRig } from './rig.ts';

const QUESTION = { lane: 'advisory', context: ['clock.py'] };
const ticket = (id, model, more = {}) => ({ id, model, pool: 'local', slots: 1, passedOver: 0, ...more });

test('keeps to the loaded model, and lets a remote pool run beside this machine', () => {
  const [a, b, far] = [ticket('1', 'a'), ticket('2', 'b'), ticket('3', 'c', { pool: 'far' })];
  expect(nextToStart([a, b], [], new Map([['local', 'b']]))).toBe(b);
  expect(nextToStart([a, far], [b], new Map())).toBe(far);
  expect(nextToStart([a], [b], new Map())).toBeNull();
});

test('whatever arrives, a pool runs one model within its slots, and starves nobody', () => {
  const steps = fc.array(fc.oneof(fc.constantFrom('a', 'a', 'b', 'c'), fc.nat()), { maxLength: 200, size: 'max' });
  const slotsOf = { a: 3, b: 1, c: 2 };
  const property = fc.property(steps, (moves) => {
    let ready = [];
    const running = [];
    const last = new Map();
    for (const [index, move] of moves.entries()) {
      if (typeof move === 'string') ready.push(ticket(`${index}`, move, { slots: slotsOf[move] }));
      else running.splice(move % Math.max(1, running.length), 1);
      for (let next = nextToStart(ready, running, last); next; next = nextToStart(ready, running, last)) {
        ready = passOver(ready, next);
        running.push(next);
        last.set('local', next.model);
      }
      expect(new Set(running.map(({ model }) => model)).size).toBeLessThanOrEqual(1);
      expect(running.length).toBeLessThanOrEqual(running[0]?.slots ?? 0);
      expect(ready.length > 0 && running.length === 0).toBe(false);
      for (const { passedOver } of ready) expect(passedOver).toBeLessThanOrEqual(MOST_TIMES_PASSED_OVER);
    }
  });
  return fc.assert(property, { seed: 2 });
});

test.for([1, 3])('runs %i at a time with that many slots', async (slots) => {
  const { submitAll, model, call } = await startRig([STALL], { profile: { slots } });
  await submitAll([QUESTION, QUESTION, QUESTION, QUESTION]);
  await model.request(slots - 1);
  expect(await call('status')).toMatchObject({ running: { length: slots }, queued: 4 - slots });
});

test('after a stop, the running job is interrupted and not replayed, and the queued one runs', async () => {
  const { submitAll, model, restart, wait } = await startRig([STALL, FIX]);
  const [first, second] = await submitAll([{}, {}]);
  await model.request(0);
  await restart();

  expect((await wait(second)).verification).toBe('passed');
  expect(await wait(first)).toMatchObject({ execution: 'interrupted', usage: { requests: 1, output_tokens: null } });
  expect(model.requests).toHaveLength(2);
});

test('a pause outlasts a restart, and a queued job can be cancelled', async () => {
  const { call, submit, restart, model } = await startRig([FIX]);
  await call('pause', { paused: true });
  const job = await submit();
  await restart();
  expect(await call('status')).toMatchObject({ paused: true, queued: 1 });
  expect((await call('cancel', job)).execution).toBe('cancelled');
  expect(model.requests).toEqual([]);
});

test('a batch’s ceiling holds through a change of settings', async () => {
  const { call, submitAll, wait, user, model } = await startRig([WRONG_FIX], { config: '[batch]\nattempts = 1' });
  await call('pause', { paused: true });
  const [, second] = await submitAll([{ limits: { requests: 1 } }, {}]);
  user.configure(`${model.profile()}[batch]\nattempts = 99`);
  await call('pause', { paused: false });

  expect(await wait(second)).toMatchObject({ execution: 'refused', reason: { code: 'batch-spent' } });
  expect(model.requests).toHaveLength(1);
});

test('one home folder has one controller', async () => {
  const { user } = await startRig([FIX]);
  expect(await startHost(user.home, 'dock')).toBeNull();
});
