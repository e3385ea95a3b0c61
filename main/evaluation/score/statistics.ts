import type { Middle, Rate } from '../../../shared/evaluation.ts';
import { sum } from '../../platform/sum.ts';
import { wilsonInterval } from '../../platform/wilson.ts';

export type Tally = [passes: number, eligible: number];

/** Of the values that were observed. */
export function middleOf(values: (number | null | undefined)[]): Middle {
  const known = values.filter((value) => typeof value === 'number').sort((a, b) => a - b);
  const [low, high] = [known[(known.length - 1) >> 1], known[known.length >> 1]];
  return { median: low === undefined || high === undefined ? null : (low + high) / 2, count: known.length };
}

/**
 * Repeats of one case are not independent. Wilson's interval is taken at the number of independent trials that would
 * vary as much as the cases do, which is never fewer than the cases nor more than the trials.
 */
export function rateOver(cases: Tally[]): Rate {
  const [passes, eligible] = [sum(cases.map(([passed]) => passed)), sum(cases.map(([, tried]) => tried))];
  if (eligible === 0) return { passes, eligible, rate: null, interval: null };
  const rate = passes / eligible;
  const count = cases.length;
  const variance =
    (count / (count - 1)) * sum(cases.map(([passed, tried]) => ((passed - rate * tried) / eligible) ** 2));
  const effective = Math.min(eligible, Math.max(count, (rate * (1 - rate)) / variance || 0));
  return { passes, eligible, rate, interval: wilsonInterval(rate * effective, effective) };
}

/** The chance of a split at least this uneven between two equals. */
export function signTest(a: number, b: number): number {
  let [logTerm, tail] = [-(a + b) * Math.LN2, 0];
  for (let wins = 0; wins <= Math.min(a, b); wins++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((a + b - wins) / (wins + 1));
  }
  return Math.min(1, 2 * tail);
}
