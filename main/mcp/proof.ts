// What the evidence says, in the few lines that a supervisor pays for.
import { type ChangedCall, rangeText } from '../../shared/behaviour.ts';
import { type Evidence, flagText, SIDE_EFFECT } from '../../shared/evidence.ts';
import { firstOf } from '../../shared/format.ts';
import type { Receipt } from '../../shared/receipt.ts';

export const LISTED = 12;

/** The only way in which a list of texts is cut, so that none is cut without a sign. */
export function listed(items: string[] = [], most = LISTED, more = 0): string[] | undefined {
  return items.length > 0 ? firstOf(items, most, more) : undefined;
}

/** Tests or compared calls show the change, and nothing about it asks for a reader. */
export function isStrong({ verification }: Receipt, evidence: Evidence | null): boolean {
  if (verification !== 'passed' || !evidence) return false;
  const { fixed, flags, changed_expectations = [], behaviour } = evidence;
  const doubts = [flags, changed_expectations, behaviour?.side_effects ?? [], behaviour?.unexecuted ?? []];
  return (fixed.length > 0 || Boolean(behaviour?.compared)) && doubts.every(({ length }) => length === 0);
}

function callText({ call, before, after }: ChangedCall): string {
  return `${call}: ${before} → ${after}`;
}

/** What the code does now that it did not before. A supervisor reads this first. */
export function changedCalls(evidence: Evidence | null): Record<string, string[] | undefined> {
  const { meant = [], side_effects = [], more } = evidence?.behaviour ?? {};
  return {
    side_effects: listed(side_effects.map(callText), LISTED, more?.side_effects),
    calls: listed(meant.map(callText), LISTED, more?.meant),
  };
}

export function findings(evidence: Evidence | null): Record<string, string[] | undefined> {
  const { flags = [], still_failing, behaviour } = evidence ?? {};
  const isEffect = ({ code }: { code: string }): number => Number(code === SIDE_EFFECT);
  return {
    flags: listed(
      flags.toSorted((a, b) => isEffect(b) - isEffect(a)).map((flag) => `${flagText(flag)} [${flag.code}]`),
    ),
    unexecuted: listed(behaviour?.unexecuted.map(rangeText)),
    still_failing: listed(still_failing),
  };
}
