// Fits the comparison of calls around a verdict's own runs, which it may neither alter nor fail.
import { availableParallelism } from 'node:os';
import type { Behaviour } from '../../../shared/behaviour.ts';
import { reasonOf } from '../../../shared/fault.ts';
import { sum } from '../../platform/sum.ts';
import type { Overlay } from '../../platform/tree.ts';
import type { Case } from '../case.ts';
import type { Examination } from '../examination.ts';
import { compareCalls, NOTHING_COMPARED } from './comparison.ts';

export { sideEffectFlag } from './wording.ts';

/** The share of a run of the suite that a job may take longer for it. */
const SHARE = 0.5;
/** A quick suite is mostly its runner's start, and is compared whole. */
const LEAST_MS = 10_000;

/** Under Seatbelt a job's runs share one folder. Three runs at once must not bring the memory guard down on the job. */
function hasRoom({ setup }: Case): boolean {
  const { engine, limits } = setup.sandbox.report;
  return (
    engine !== 'seatbelt' && availableParallelism() > 1 && process.availableMemory() >= 3 * (limits?.memory_bytes ?? 0)
  );
}

/** Does the verdict's remaining `runs`, and compares a green candidate's calls beside them, or else after them. */
export async function alongside<T extends { problems: unknown[] }>(
  runs: Promise<T>,
  overlay: Overlay,
  first: Examination,
  context: Case,
  signal: AbortSignal,
): Promise<T & { behaviour?: Behaviour }> {
  if (first.problems.length > 0) return runs;
  const { task, emit } = context.setup;
  const runMs = sum(first.run?.checks.map(({ result }) => result.duration_ms) ?? []);
  const isSideBySide = hasRoom(context);
  const share = isSideBySide ? SHARE + Number(task.limits.replications > 1) : SHARE / 2;
  const pace = { isSideBySide, limitMs: Math.max(LEAST_MS, share * runMs) };
  const unwanted = new AbortController();
  const start = (): Promise<Behaviour> =>
    compareCalls(overlay, first, context, pace, AbortSignal.any([signal, unwanted.signal])).catch((error: unknown) => ({
      ...NOTHING_COMPARED,
      gaps: [`Side effects were not looked for: ${reasonOf(error).message}`],
    }));

  const startedAt = performance.now();
  const early = isSideBySide ? start() : null;
  try {
    const result = await runs;
    if (result.problems.length > 0) return result;
    const readyAt = performance.now();
    const behaviour = await (early ?? start());
    signal.throwIfAborted();
    const { compared, side_effects } = behaviour;
    const [duration_ms = 0, waited_ms = 0] = [early ? startedAt : readyAt, readyAt].map((at) =>
      Math.round(performance.now() - at),
    );
    if (compared > 0 || behaviour.unexecuted.length > 0)
      emit({ type: 'compared', calls: compared, side_effects: side_effects.length, duration_ms, waited_ms });
    return { ...result, behaviour };
  } finally {
    unwanted.abort();
  }
}
