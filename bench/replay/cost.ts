// What the comparison of calls cost a job, read from its timeline.
import { sum } from '../../main/platform/sum.ts';
import type { LoggedEvent } from '../../shared/events.ts';

export interface Cost {
  /** The candidate's first run, which has nothing beside it. */
  run_ms: number;
  /** By the verdict, after its own runs. */
  waited_ms: number;
  /** How much longer than the first its later runs took, which may have had a recording beside them. */
  slowed_ms: number;
}

/** Undefined where nothing was recorded. */
export function costOf(events: LoggedEvent[]): Cost | undefined {
  const end = events.findIndex(({ type }) => type === 'compared');
  const compared = events[end];
  if (compared?.type !== 'compared') return undefined;
  const runs = events.slice(0, end).filter((event) => event.type === 'check');
  const [run_ms, ...later] = runs
    .slice(runs.findLastIndex(({ phase }) => phase === 'edit'))
    .map(({ results }) => sum(results.map(({ duration_ms }) => duration_ms)));
  return { run_ms, waited_ms: compared.waited_ms, slowed_ms: sum(later.map((ms) => Math.max(0, ms - run_ms))) };
}
