import type { Reason } from '../../shared/fault.ts';
import { isReviewable, isUnproved, type Receipt } from '../../shared/receipt.ts';

const [DONE, NOT_DONE, BAD_INPUT, UNPROVED] = [0, 1, 2, 3];

const BAD_INPUT_CODES = /^(bad|unknown|no)-|-required$|^(wrong-hash|not-local|remote-sandbox|needs-consent)$/;

/** Input is bad when the command could never have worked as given. */
export function exitStatusOf({ code, blame }: Reason): number {
  if (code === 'repair-unproved') return UNPROVED;
  return code !== 'conflict' && (blame === 'task' || BAD_INPUT_CODES.test(code)) ? BAD_INPUT : NOT_DONE;
}

/** The worst of these ended jobs decides. */
export function exitStatusOfJobs(receipts: Receipt[]): number {
  if (!receipts.every(isReviewable)) return NOT_DONE;
  return receipts.some(isUnproved) ? UNPROVED : DONE;
}
