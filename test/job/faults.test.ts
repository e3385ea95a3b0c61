import { afterEach, expect, test, vi } from 'vitest';
import { Journal } from '../../main/job/journal.ts';
import { PromptStore } from '../../main/store/prompt-store.ts';
import { startRig } from '../controller/rig.ts';
import { FIX, STALL } from '../support/example.ts';

afterEach(() => vi.restoreAllMocks());

function failOnce(owner, method: string, message: string) {
  const error = new Error(message);
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  vi.spyOn(owner.prototype, method).mockImplementationOnce(() => {
    throw error;
  });
  return () => logged.mock.calls.filter(([each]) => each === error).length;
}

test.each([
  ['in an attempt', PromptStore, 'add'],
  ['in storing the end', Journal, 'end'],
])('an unexpected error %s fails the job, is logged once, and holds up no other', async (_, owner, method) => {
  const { run } = await startRig([FIX]);
  const timesLogged = failOnce(owner, method, 'Not foreseen');
  expect(await run()).toMatchObject({ execution: 'failed', reason: { code: 'unexpected', message: 'Not foreseen' } });
  expect(timesLogged()).toBe(1);
  expect((await run()).verification).toBe('passed');
});

test('a job that ends on a full disk says so, and is stored once there is space, also when it was cancelled', async () => {
  const { submit, model, call } = await startRig([STALL]);
  const job = await submit();
  await model.request(0);
  const timesLogged = failOnce(Journal, 'end', 'database or disk is full');
  const push = vi.spyOn(Journal.prototype, 'push');
  expect((await call('cancel', job)).execution).toBe('cancelled');
  expect(timesLogged()).toBe(1);
  expect(push).toHaveBeenCalledWith({
    type: 'progress',
    topic: 'store',
    progress: { message: expect.stringContaining('The disk is full') },
  });
});
