import type { Reason } from '../../../shared/fault.ts';
import type { Execution } from '../../../shared/receipt.ts';

export const CANCELLED: Reason = {
  code: 'cancelled',
  blame: 'user',
  message: 'The job was cancelled.',
  remedy: 'Retry it if you want it after all.',
};

export const INTERRUPTED: Reason = {
  code: 'interrupted',
  blame: 'infrastructure',
  message: 'Understudy stopped while this job ran, and never repeats a request by itself.',
  remedy: 'Retry the job.',
};

/** How a job that was cut short ended. It is refused when it was never fit to be sent to a model. */
export function executionFor({ code, blame }: Reason, requests: number): Execution {
  if (code === 'cancelled' || code === 'interrupted') return code;
  return requests === 0 && blame !== 'infrastructure' ? 'refused' : 'failed';
}

/** A model that was asked nothing cannot be at fault. */
export function fairly(reason: Reason, requests: number): Reason {
  return reason.blame === 'model' && requests === 0 ? { ...reason, blame: 'task' } : reason;
}
