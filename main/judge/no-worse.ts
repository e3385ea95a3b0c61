// Whether another candidate for the same task may take a judged one's place.
import type { Evidence } from '../../shared/evidence.ts';
import type { Verdict } from './judge.ts';

export function countSideEffects({ behaviour }: Evidence): number {
  return (behaviour?.side_effects.length ?? 0) + (behaviour?.more?.side_effects ?? 0);
}

/** It is proved as well and by the same tests, was looked at as closely, and gives a reviewer nothing new to doubt. */
export function isNoWorse(other: Verdict, { verification, evidence }: Verdict): boolean {
  const codes = new Set(evidence.flags.map(({ code }) => code));
  const gapsIn = ({ behaviour }: Evidence): number => behaviour?.gaps.length ?? 0;
  return (
    (other.verification === 'passed' || other.verification === verification) &&
    new Set(other.evidence.fixed).isSupersetOf(new Set(evidence.fixed)) &&
    other.evidence.still_failing.length <= evidence.still_failing.length &&
    countSideEffects(other.evidence) <= countSideEffects(evidence) &&
    gapsIn(other.evidence) <= gapsIn(evidence) &&
    other.evidence.flags.every(({ code }) => codes.has(code))
  );
}
