// Fits the comparison of calls around a verdict's own runs, which it may neither alter nor fail.
import type { Behaviour } from '../../../shared/behaviour.ts';
import { reasonOf } from '../../../shared/fault.ts';
import type { Overlay } from '../../platform/tree.ts';
import type { Case } from '../case.ts';
import type { Examination } from '../examination.ts';
import { type Problem, reportOf } from '../problem.ts';
import type { Observation } from '../runs/results.ts';
import type { Square } from '../square.ts';
import { type Compared, compareCalls, NOTHING_COMPARED } from './comparison.ts';
import { gaps } from './gaps.ts';
import { Hooks } from './hooks.ts';
import { paceOf } from './pace.ts';
import { FIRST_SEED, type Recording, record } from './recording.ts';

export { sideEffectFlag } from './wording.ts';

const RAN_LATE = /\b(?:timed out|exceeded timeout|did not end within)\b/i;

/** Records the new code while the square's other corners run. Null where there are none, or there is no room. */
export async function recordEarly(square: Square, run: Observation): Promise<Recording | null> {
  const { overlay, parts, context, signal } = square;
  const { isSideBySide, isShort, limitMs } = paceOf(run, context);
  if (!isSideBySide || isShort || square.on('tests').length === 0) return null;
  const { now, recorders } = await Hooks.of(parts, overlay);
  const take = { overlay: new Map([...overlay, ...now]), recorders, seed: FIRST_SEED, limitMs };
  return now.size > 0 ? record(context, take, signal) : null;
}

/** Does the verdict's remaining runs, and compares a green candidate's calls beside them, or else after them. */
export async function alongside<T extends { problems: Problem[] }>(
  confirm: () => Promise<T>,
  overlay: Overlay,
  { run, ...first }: Examination,
  context: Case,
  signal: AbortSignal,
): Promise<T & { behaviour?: Behaviour }> {
  if (first.problems.length > 0 || !run) return confirm();
  const pace = paceOf(run, context);
  const unwanted = new AbortController();
  const compare = (): Promise<Compared> =>
    compareCalls(overlay, { ...first, run }, context, pace, AbortSignal.any([signal, unwanted.signal])).catch(
      (error: unknown) => ({ ...NOTHING_COMPARED, gaps: [gaps.failed(reasonOf(error).message)] }),
    );

  const startedAt = performance.now();
  const confirming = confirm();
  const beside = pace.isSideBySide ? compare() : null;
  try {
    let result = await confirming;
    // The recordings may be what slowed it. Any other failure stands, or a flaky candidate would get a second chance.
    if (beside && RAN_LATE.test(reportOf(result.problems)) && (await beside).wasRecorded) result = await confirm();
    if (result.problems.length > 0) return result;
    const readyAt = performance.now();
    const { wasRecorded, ...behaviour } = await (beside ?? compare());
    signal.throwIfAborted();
    const since = (at: number): number => Math.round(performance.now() - at);
    const { compared: calls, side_effects } = behaviour;
    const times = { duration_ms: since(beside ? startedAt : readyAt), waited_ms: since(readyAt) };
    if (wasRecorded) context.setup.emit({ type: 'compared', calls, side_effects: side_effects.length, ...times });
    return { ...result, behaviour };
  } finally {
    unwanted.abort();
  }
}
