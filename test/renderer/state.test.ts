import { expect, it } from 'vitest';
import { formatStopwatch } from '../../renderer/jobs/wording.ts';
import { traceOf } from '../../renderer/machine/history.ts';
import { coalesce } from '../../shared/coalesce.ts';
import { formatCount, formatTokens } from '../../shared/format.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { standingOf } from '../../shared/standing.ts';

const verified = {
  lane: 'implementation',
  execution: 'finished',
  verification: 'passed',
  review: 'pending',
  integration: 'none',
  reason: null,
  answer: null,
  step: null,
  candidate: { hash: 'ab', files: ['a.py'] },
};
const unproved = { verification: 'failed', review: 'none', reason: { message: 'Why.' } };

it.each([
  [{}, 'review', 'Ready to review', '1 file'],
  [{ execution: 'failed', reason: { message: 'Out of requests.' } }, 'review', 'Ready to review', 'Out of requests.'],
  [{ execution: 'queued' }, 'queued', 'Queued', null],
  [{ execution: 'running', step: 'Verifying' }, 'running', 'Verifying', null],
  [{ execution: 'running', step: 'Waiting for memory' }, 'waiting', 'Waiting for memory', null],
  [{ review: 'accepted' }, 'accepted', 'Accepted', 'not applied'],
  [{ review: 'repaired', integration: 'applied' }, 'applied', 'Applied', '1 file'],
  [{ review: 'accepted', integration: 'conflict', reason: { message: 'Why.' } }, 'conflict', 'Conflict', 'Why.'],
  [{ review: 'accepted', integration: 'conflict', redone_as: 'b' }, 'redone', 'Conflict', 'retried as b'],
  [{ review: 'accepted', step: 'Checking the merged files' }, 'running', 'Checking the merged files…', null],
  [
    { review: 'accepted', integration: 'applied', committed: { commit: '1a2b3c4d5e' } },
    'committed',
    'Committed',
    '1a2b3c4',
  ],
  [{ review: 'accepted', integration: 'undone', committed: { commit: '1a2b3c4d5e' } }, 'undone', 'Undone', '1 file'],
  [
    { review: 'accepted', integration: 'conflict', branched: { branch: 'chores' } },
    'branched',
    'On a branch',
    'chores',
  ],
  [{ review: 'rejected', decision: { note: 'Too clever' } }, 'rejected', 'Rejected', 'Too clever'],
  [{ review: 'rejected', integration: 'undone' }, 'rejected', 'Rejected', null],
  [{ lane: 'advisory', verification: 'not_run', answer: '', candidate: { files: [] } }, 'answered', 'Answered', null],
  [{ ...unproved, lane: 'handoff' }, 'handed-back', 'Handed back', 'Why.'],
  [unproved, 'not-verified', 'Not verified', 'Why.'],
  [{ ...unproved, verification: 'inconclusive' }, 'inconclusive', 'Inconclusive', 'Why.'],
  [{ ...unproved, execution: 'interrupted' }, 'interrupted', 'Interrupted', 'Why.'],
])('sums up %o', (change, name, word, detail) => {
  expect(standingOf({ ...verified, ...change } as Receipt)).toMatchObject({ name, word, detail });
});

it('shows an unknown count as a dash, and zero as zero', () => {
  expect(formatTokens({ input_tokens: null, cached_input_tokens: null, output_tokens: 0 })).toBe('– in · 0 out');
});

it('groups digits as English does', () => {
  for (const count of [0, 999, 1000, -1234, 999_999.5, 1_234_567_890_123])
    expect(formatCount(count)).toBe(Math.round(count).toLocaleString('en-US'));
});

it('counts time as a stopwatch does, even when the clock went back', () => {
  expect([-5000, 59_999, 60_000, 3_661_000].map(formatStopwatch)).toEqual(['0:00', '0:59', '1:00', '1:01:01']);
});

it('draws no line across a time when nothing was measured, and nothing older than the history', () => {
  const readings = [-10, 60, 66, 120].map((seconds) => ({ at: seconds * 1000, used: 1, total: 4 }));
  expect(traceOf(readings, 120_000)).toEqual({
    line: 'M50.0 75.0h0L55.0 75.0M100.0 75.0h0',
    area: 'M50.0 75.0L55.0 75.0V100H50.0Z',
  });
});

it('answers a burst of requests with one run now and one after', async () => {
  let runs = 0;
  const refresh = coalesce(async () => void runs++);
  await Promise.all([refresh(), refresh(), refresh(), refresh()]);
  expect(runs).toBe(2);
});
