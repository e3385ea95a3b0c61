import type { Reason } from '../../shared/fault.ts';
import type { Profile } from '../../shared/models.ts';
import type { Strategy } from './strategy.ts';

export function didNotFit({ code }: Reason): boolean {
  return code === 'context-full' || code === 'too-large';
}

/** Whether a larger model might succeed where this one did not. */
export function mayClimb(reason: Reason): boolean {
  return reason.blame === 'model' || didNotFit(reason);
}

/** Hands the job to the next profile. That goes through the queue, since it may need other hardware. */
export function ladder(successor: Profile | undefined): Strategy {
  return async function* ({ setback }) {
    if (successor && setback && mayClimb(setback.reason)) yield { done: false, successor };
  };
}
