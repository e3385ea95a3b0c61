import type { Reason } from '../../../shared/fault.ts';
import type { Actor, Decision, Receipt, Review } from '../../../shared/receipt.ts';
import { parentFailure } from '../queue/parents.ts';
import type { Services } from '../services.ts';
import { isAccepted } from './rules.ts';

export function decisionOn({ ended_at }: Receipt, by: Actor, note: string | null): Decision {
  const at = Date.now();
  return { by, at, took_ms: at - (ended_at ?? at), note };
}

export function recordDecision(
  { store, journal }: Services,
  id: string,
  review: Review,
  by: Actor,
  note: string | null,
  changes: Partial<Receipt> = {},
): Receipt {
  const receipt = store.jobs.receipt(id);
  // What a job fell with is no cause of anything once it has a decision of its own.
  const reason = receipt.reason?.code === 'parent-rejected' && receipt.candidate ? null : receipt.reason;
  const decision = decisionOn(receipt, by, note);
  return journal.record(id, { reason, review, decision, ...changes }, { type: 'reviewed', review, by, note });
}

/** Rejects the results that were built on a job that has been turned down. */
export function closeDescendants(services: Services, id: string, by: Actor): void {
  const { jobs } = services.store;
  const reason = parentFailure(jobs.receipt(id)) as Reason;
  for (const child of jobs.descendantIds(id)) {
    const receipt = jobs.receipt(child);
    const isLive = receipt.review === 'pending' || (isAccepted(receipt) && receipt.integration !== 'applied');
    if (isLive) recordDecision(services, child, 'rejected', by, reason.message, { reason });
  }
}
