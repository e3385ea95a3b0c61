import type { Reason } from '../../../shared/fault.ts';
import { type Actor, type Decision, isAccepted, type Receipt } from '../../../shared/receipt.ts';
import type { Services } from '../../job/services.ts';
import { parentFailure } from '../queue/parents.ts';

export function decisionOn({ ended_at }: Receipt, by: Actor, note: string | null): Decision {
  const at = Date.now();
  return { by, at, took_ms: at - (ended_at ?? at), note };
}

/** `reason` is given for a job that falls with its parent. */
export function recordTurnDown(
  { store, journal }: Services,
  id: string,
  review: 'rejected' | 'escalated',
  by: Actor,
  note: string | null,
  reason?: Reason,
): Receipt {
  const decision = decisionOn(store.jobs.receipt(id), by, note);
  return journal.move(id, { type: 'turn-down', review, decision, reason }, { type: 'reviewed', review, by, note });
}

/** Rejects the results that were built on a job that has been turned down. */
export function closeDescendants(services: Services, id: string, by: Actor): void {
  const { jobs } = services.store;
  const reason = parentFailure(jobs.receipt(id)) as Reason;
  for (const child of jobs.descendantIds(id)) {
    const receipt = jobs.receipt(child);
    const isLive = receipt.review === 'pending' || (isAccepted(receipt) && receipt.integration !== 'applied');
    if (isLive) recordTurnDown(services, child, 'rejected', by, reason.message, reason);
  }
}
