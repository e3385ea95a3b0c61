import type { Reason } from '../../../shared/fault.ts';
import { type Actor, hasEnded, type Receipt } from '../../../shared/receipt.ts';
import type { Services } from '../../job/services.ts';
import type { Queue } from '../queue/queue.ts';
import { closeDescendants, recordTurnDown } from './record.ts';
import { earlierThan } from './send-back.ts';

/** Someone has settled this job after all, so its revisions are stopped, and those that await a decision are closed. */
export async function dropRevisions(services: Services, queue: Queue, id: string, by: Actor): Promise<void> {
  const { store, journal } = services;
  const { revised_by, review, sent_back, answer } = store.jobs.receipt(id);
  if (!revised_by && !sent_back) return;
  if (sent_back && review !== 'escalated') journal.move(id, { type: 'withdraw-note' });
  // A follow-up question is still wanted when the answer before it is accepted.
  if (answer !== null && review !== 'escalated') return;
  const message = `Job ${id}, which it revises, was ${review}.`;
  const reason: Reason = { code: 'cancelled', blame: 'user', message, remedy: 'Retry it if you still want it.' };
  const isRevision = (other: Receipt): boolean => earlierThan(store.jobs, other).some((earlier) => earlier.id === id);
  for (const revision of store.jobs.undecided().filter(isRevision)) {
    const ended = hasEnded(revision) ? store.jobs.receipt(revision.id) : await queue.cancel(revision.id, reason);
    if (ended.review !== 'pending') continue;
    recordTurnDown(services, revision.id, 'rejected', by, message);
    closeDescendants(services, revision.id, by);
  }
}
