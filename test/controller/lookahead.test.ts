import { freemem } from 'node:os';
import { beforeEach, expect, test, vi } from 'vitest';
import { openWorkbench } from '../../main/job/workbench.ts';
import { FIX, STALL } from '../support/example.ts';
import { startRig } from './rig.ts';

vi.mock('node:os', { spy: true });
vi.mock('../../main/job/workbench.ts', { spy: true });

const opened = vi.mocked(openWorkbench).mock;
const baselines = () => opened.calls.map(([, job]) => job.receipt.id);

beforeEach(() => {
  vi.mocked(openWorkbench).mockClear();
  vi.mocked(freemem).mockReturnValue(64 * 2 ** 30);
});

/** The first job keeps the model until it is cancelled. */
async function behindStalled(...tasks) {
  const rig = await startRig((_, index) => (index === 0 ? STALL : FIX));
  const [first, ...others] = await rig.submitAll([{ name: 'first' }, ...tasks]);
  await expect.poll(() => rig.model.requests.length, { timeout: 30_000 }).toBe(1);
  return { rig, first, others };
}

test("runs the next job's baseline while the model is busy, and records it once that job starts", async () => {
  const { rig, first, others } = await behindStalled({ name: 'second' }, { name: 'third' });
  const [second, third] = others;
  await expect.poll(baselines).toEqual([first.id, second.id]);
  await opened.results[1].value;
  expect((await rig.receipt(second)).execution).toBe('queued');
  expect((await rig.call('log', { id: second.id })).map(({ type }) => type)).toEqual(['submitted']);

  await rig.call('cancel', { id: first.id });
  expect([(await rig.wait(second)).verification, (await rig.wait(third)).verification]).toEqual(['passed', 'passed']);
  expect(baselines()).toEqual([first.id, second.id, third.id]);
  expect((await rig.events(second, 'check')).map(({ phase }) => phase)).toEqual(['baseline', 'edit', 'replication']);
});

test.each([
  ['cancel', ({ id }) => ({ id })],
  ['pause', () => ({ paused: true })],
])('ends that baseline on a %s', async (method, params) => {
  const { rig, others } = await behindStalled({ checks: ['sleep 600'] });
  await expect.poll(() => baselines().length).toBe(2);
  await rig.call(method, params(others[0]));
  await expect(opened.results[1].value).rejects.toThrow();
});

test("reports a baseline that failed early as that job's own refusal", async () => {
  const { rig, first, others } = await behindStalled({ checks: ['no-such-program'] });
  await expect.poll(() => baselines().length).toBe(2);
  await expect(opened.results[1].value).rejects.toThrow();
  expect((await rig.receipt(first)).execution).toBe('running');
  await rig.call('cancel', { id: first.id });
  expect((await rig.wait(others[0])).reason.message).toContain('no-such-program');
});

test('also looks ahead to a job that arrives during the request', async () => {
  const { rig, first } = await behindStalled();
  const late = await rig.submit({ name: 'late' });
  await expect.poll(baselines).toEqual([first.id, late.id]);
});

test('does not look ahead when memory is short', async () => {
  vi.mocked(freemem).mockReturnValue(9 * 2 ** 30);
  const { rig, first } = await behindStalled({ name: 'second' });
  await rig.call('samples');
  expect(baselines()).toEqual([first.id]);
});
