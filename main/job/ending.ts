import { Fault, type Reason, reasonOf } from '../../shared/fault.ts';
import type { Profile } from '../../shared/models.ts';
import type { Redo } from '../store/job-store.ts';
import { didNotFit } from '../strategies/ladder.ts';
import type { Result } from './result.ts';
import type { End } from './state.ts';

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

/** What came of a job's run on one profile. */
export interface Ending extends Omit<End, 'shown'> {
  result?: Result;
  /** The next profile of its ladder, for which the job is queued again instead. */
  successor?: Profile;
  /** It is queued again instead, to be redone on top of its siblings. */
  again?: { redo: Redo; why: string };
}

/** The reason to show for an error. One that nobody expected also leaves its stack in the controller's log. */
export function explain(error: unknown): Reason {
  if (!(error instanceof Fault)) console.error(error);
  return reasonOf(error);
}

/** How a job that was cut short ended. It is refused when it was never fit to be sent to a model. */
export function cutShort(reason: Reason, requests: number): End & { reason: Reason } {
  const { code, blame } = reason;
  if (code === 'cancelled' || code === 'interrupted') return { execution: code, reason };
  if (requests > 0 || blame === 'infrastructure') return { execution: 'failed', reason };
  // A model that was asked nothing cannot be at fault.
  const fair = blame === 'model' ? { ...reason, blame: 'task' as const } : reason;
  return { execution: 'refused', reason: fair, isHandedBack: didNotFit(reason) };
}
