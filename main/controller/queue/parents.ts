import type { Reason } from '../../../shared/fault.ts';
import { hasEnded, isReplaced, isReviewable, type Receipt } from '../../../shared/receipt.ts';

/** Why nothing can be built on this job, or null while something still may be. */
export function parentFailure(parent: Receipt): Reason | null {
  const remedy = 'Settle that task first, then submit this one again with --after.';
  if (isReplaced(parent)) {
    const message = `Its parent ${parent.id} was replaced by a revision.`;
    return {
      code: 'parent-rejected',
      blame: 'task',
      message,
      remedy: 'Retry this job, and it builds on the revision.',
    };
  }
  if (parent.review === 'rejected' || parent.review === 'escalated') {
    const why = parent.decision?.note ? `: ${parent.decision.note}` : '.';
    return {
      code: 'parent-rejected',
      blame: 'task',
      message: `Its parent ${parent.id} was ${parent.review}${why}`,
      remedy,
    };
  }
  if (!hasEnded(parent) || isReviewable(parent)) return null;
  return {
    code: 'parent-failed',
    blame: 'task',
    message: `Its parent ${parent.id} did not succeed: ${parent.reason?.message}`,
    remedy,
  };
}
