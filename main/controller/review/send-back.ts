// A candidate that is sent back stays as it is until a revision is ready to take its place.
import { type Actor, isAccepted, isReviewable, isTurnedDown, type Receipt } from '../../../shared/receipt.ts';
import type { Services } from '../../job/services.ts';
import type { JobStore } from '../../store/job-store.ts';
import { closeDescendants, decisionOn } from './record.ts';
import { requireRetryable } from './rejection.ts';
import { requireOpen } from './rules.ts';

/** The jobs that this one revises, directly or not, the nearest first. */
export function earlierThan(jobs: JobStore, { revises }: Receipt): Receipt[] {
  if (!revises) return [];
  const earlier = jobs.receipt(revises);
  return [earlier, ...earlierThan(jobs, earlier)];
}

/** Links a job to its new revision. Without a note, that is only another try at a revision that was asked for before. */
export function linkRevision(services: Services, id: string, revision: string, by: Actor, note?: string): void {
  const { store, journal } = services;
  const receipt = store.jobs.receipt(id);
  // To ask more about an answer that was accepted is not to take that back.
  if (!note || (receipt.answer !== null && isAccepted(receipt)))
    return void journal.move(id, { type: 'revise', revision });
  // Others could decide on it while the revision's snapshot was taken.
  requireOpen(receipt);
  requireRetryable(receipt, by);
  const decision = decisionOn(receipt, by, note);
  journal.move(id, { type: 'revise', revision, decision }, { type: 'sent-back', by, note, revision });
}

/** A revision that has ended with something to review closes what was sent back, in the name of whoever sent it. */
export function replaceEarlier(services: Services, revision: Receipt): void {
  if (!isReviewable(revision)) return;
  for (const earlier of earlierThan(services.store.jobs, revision)) {
    const { id, sent_back } = earlier;
    if (!sent_back || isTurnedDown(earlier) || earlier.integration === 'applied') continue;
    services.journal.move(
      id,
      { type: 'turn-down', review: 'rejected', decision: sent_back },
      { type: 'reviewed', review: 'rejected', by: sent_back.by, note: `Replaced by ${revision.id}.` },
    );
    closeDescendants(services, id, sent_back.by);
  }
}
