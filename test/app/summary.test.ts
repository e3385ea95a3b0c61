import { describe, expect, it } from 'vitest';
import { summarise } from '../../main/app/summary.ts';
import type { Status } from '../../shared/api.ts';
import { reasonOf } from '../../shared/fault.ts';
import { oneLine } from '../../shared/format.ts';
import type { Receipt } from '../../shared/receipt.ts';

const job = (fields: Partial<Receipt> = {}) =>
  ({ objective: 'Fix it', execution: 'failed', verification: 'failed', ended_at: 101, ...fields }) as Receipt;
const calm = {
  paused: false,
  running: [],
  queued: 0,
  awaiting_review: 0,
  conflicts: [],
  latest: null,
} as unknown as Status;

describe('the tray', () => {
  it.each<[Partial<Status>, string, string]>([
    [{}, 'idle', 'Idle'],
    [{ running: [job()] }, 'working', 'Working: Fix it'],
    [{ queued: 2 }, 'working', '2 jobs waiting'],
    [{ paused: true }, 'paused', 'Paused'],
    [{ paused: true, queued: 1 }, 'paused', 'Paused, 1 job queued'],
    [{ paused: true, running: [job()] }, 'working', 'Working: Fix it'],
    [{ awaiting_review: 3, paused: true, running: [job()] }, 'review', '3 to review'],
    [{ awaiting_review: 3, unproved: 1 }, 'unproved', '3 to review, 1 unproved'],
    [{ to_apply: 2 }, 'review', '2 to apply'],
    [{ conflicts: [job()], awaiting_review: 3, to_apply: 2 }, 'error', '1 conflict, 3 to review, 2 to apply'],
    [{ latest: job({ execution: 'finished', verification: 'unproved' }) }, 'idle', 'Idle'],
    [{ latest: job() }, 'error', 'Failed: Fix it'],
    [{ latest: job({ execution: 'refused' }) }, 'error', 'Failed: Fix it'],
    [{ latest: job({ ended_at: 100 }) }, 'idle', 'Idle'],
    [{ latest: job({ execution: 'cancelled' }) }, 'idle', 'Idle'],
    [{ latest: job({ execution: 'finished', verification: 'passed' }) }, 'idle', 'Idle'],
  ])('reads %j as %s', (status, state, line) => {
    expect(summarise({ status: { ...calm, ...status }, trouble: null, seenAt: 100 })).toEqual({ state, line });
  });

  it('shows why the controller cannot be reached', () => {
    const trouble = reasonOf(new Error('The store is locked.'));
    expect(summarise({ status: null, trouble, seenAt: 0 })).toEqual({ state: 'error', line: 'The store is locked.' });
  });

  it('keeps anyone’s text to one short, honest line', () => {
    expect(oneLine(' two\n\tlines\u202e ')).toBe('two lines⟨U+202E⟩');
    expect(oneLine('😀'.repeat(9), 4)).toBe('😀😀😀…');
  });
});
