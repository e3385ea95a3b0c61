import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { startStopwatch } from '../../main/platform/stopwatch.ts';
import { snapshotOf, tempHome } from '../support/repo.ts';
import { ENGINES, eventually, markedSleep, requestFor, testSandboxes } from './support.ts';

afterEach(() => void vi.useRealTimers());

test('a stopwatch leaves out a sleep that only the wall clock shows, and then goes on to its limit', () => {
  vi.useFakeTimers();
  const onLimit = vi.fn();
  const stopwatch = startStopwatch(10_000, onLimit);
  vi.advanceTimersByTime(9000);
  expect([stopwatch.elapsedMs(), stopwatch.hasStoodStill()]).toEqual([9000, false]);
  vi.setSystemTime(Date.now() + 20_000);
  vi.advanceTimersByTime(900);
  expect([stopwatch.hasStoodStill(), onLimit.mock.calls.length]).toEqual([true, 0]);
  vi.advanceTimersByTime(1000);
  expect(onLimit).toHaveBeenCalledOnce();
});

test.for(ENGINES)('a check in %s that is under way while the controller is stopped is run again', async (engine) => {
  const [home, sleeper] = [tempHome(), markedSleep()];
  const snapshot = await snapshotOf({ a: '' }, home);
  const plan = await testSandboxes(home).choose(await requestFor(engine, snapshot), () => {});
  // Only a run that starts after the stop can pass.
  const wakesAt = Math.ceil(Date.now() / 1000) + 12;
  const command = `[ $(date +%s) -ge ${wakesAt} ] || { timeout 2 ${sleeper.command}; exit 1; }`;
  const job = JSON.stringify({ home, plan, root: snapshot.root, command, timeoutMs: 3000 });
  const controller = fork(join(import.meta.dirname, 'doomed-controller.ts'), [job], { execArgv: [] });
  await eventually(sleeper.isRunning).toBe(true);
  controller.kill('SIGSTOP');
  await sleep(Math.max(4000, wakesAt * 1000 - Date.now()));
  controller.kill('SIGCONT');
  expect((await once(controller, 'message'))[0]).toMatchObject({ ending: 'exited', exit_code: 0 });
});
