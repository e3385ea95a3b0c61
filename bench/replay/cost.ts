// What the comparison of calls cost a job, read from its timeline.
import { sum } from '../../main/platform/sum.ts';
import type { CheckPhase, LoggedEvent } from '../../shared/events.ts';

export interface Cost {
  /** A run of the candidate's checks with nothing beside it. */
  run_ms: number;
  comparison_ms: number;
  /** The verdict's wait for the comparison, and however much longer the replication took beside it. */
  added_ms: number;
}

/** Undefined where the timeline tells of no comparison. */
export function costOf(events: LoggedEvent[]): Cost | undefined {
  const end = events.findIndex(({ type }) => type === 'compared');
  const compared = events[end];
  if (compared?.type !== 'compared') return undefined;
  const lengthOf = (phase: CheckPhase): number => {
    const run = events.slice(0, end).findLast((event) => event.type === 'check' && event.phase === phase);
    return run?.type === 'check' ? sum(run.results.map(({ duration_ms }) => duration_ms)) : 0;
  };
  const run_ms = lengthOf('edit');
  const slowed = Math.max(0, lengthOf('replication') - run_ms);
  return { run_ms, comparison_ms: compared.duration_ms, added_ms: compared.waited_ms + slowed };
}
