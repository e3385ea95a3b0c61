// What a model hears of its work's side effects, and whether its answer is an improvement.
import type { ChangedCall } from '../../shared/behaviour.ts';
import type { EditForm } from '../../shared/models.ts';
import type { Verdict } from '../judge/judge.ts';
import { countSideEffects, isNoWorse } from '../judge/no-worse.ts';
import { howToKeepBehaviour } from './instructions.ts';

const MOST_SHOWN = 3;

export function sideEffectsOf({ evidence }: Verdict): ChangedCall[] {
  return evidence.behaviour?.side_effects ?? [];
}

export function sideEffectsNote(verdict: Verdict, form: EditForm): string {
  const calls = sideEffectsOf(verdict)
    .slice(0, MOST_SHOWN)
    .map(({ call, before, after }) => `${call}\n  before: ${before}\n  now: ${after}`);
  return ['The checks pass, but your change also altered this:', ...calls, howToKeepBehaviour(form)].join('\n');
}

export function mends(first: Verdict, second: Verdict): boolean {
  return isNoWorse(second, first) && countSideEffects(second.evidence) < countSideEffects(first.evidence);
}
