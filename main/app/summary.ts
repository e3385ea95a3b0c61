// What the tray says about the controller. Pure.
import type { Status } from '../../shared/api.ts';
import type { Reason } from '../../shared/fault.ts';
import { oneLine, plural } from '../../shared/format.ts';
import { isReviewable } from '../../shared/receipt.ts';
import { needsOf, needsText } from '../../shared/standing.ts';

export type TrayState = 'idle' | 'working' | 'review' | 'unproved' | 'paused' | 'error';

export interface Facts {
  /** Null until the controller has answered, and while it cannot be reached. */
  status: Status | null;
  trouble: Reason | null;
  /** When the user last had the jobs in front of them. A failure before that is no longer news. */
  seenAt: number;
}

/** What needs the user comes first. */
export function summarise({ status, trouble, seenAt }: Facts): { state: TrayState; line: string } {
  if (trouble) return { state: 'error', line: oneLine(trouble.message) };
  if (!status) return { state: 'idle', line: 'Starting' };
  const { conflicts, unproved, paused, running, queued, latest } = status;
  const needs = needsText(needsOf(status));
  if (needs) return { state: conflicts.length > 0 ? 'error' : unproved > 0 ? 'unproved' : 'review', line: needs };
  if (running[0]) return { state: 'working', line: oneLine(`Working: ${running[0].objective}`) };
  if (paused) return { state: 'paused', line: queued > 0 ? `Paused, ${plural(queued, 'job')} queued` : 'Paused' };
  if (queued > 0) return { state: 'working', line: `${plural(queued, 'job')} waiting` };
  if (latest && latest.execution !== 'cancelled' && !isReviewable(latest) && (latest.ended_at ?? 0) > seenAt) {
    return { state: 'error', line: oneLine(`Failed: ${latest.objective}`) };
  }
  return { state: 'idle', line: 'Idle' };
}
