// What the evidence says, in the few lines that a supervisor pays for.
import type { ChangedCall } from '../../shared/behaviour.ts';
import { type Evidence, flagText } from '../../shared/evidence.ts';
import type { Receipt } from '../../shared/receipt.ts';

export const LISTED = 12;

/** The only way in which a list of texts is cut, so that none is cut without a sign. */
export function listed(items: string[] = [], most = LISTED): string[] | undefined {
  const rest = items.length - most;
  return items.length > 0 ? [...items.slice(0, most), ...(rest > 0 ? [`and ${rest} more`] : [])] : undefined;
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
  const { meant = [], side_effects = [] } = evidence?.behaviour ?? {};
  return { side_effects: listed(side_effects.map(callText)), calls: listed(meant.map(callText)) };
}

export function findings(evidence: Evidence | null): Record<string, string[] | undefined> {
  const { flags = [], still_failing, behaviour } = evidence ?? {};
  const isEffect = ({ code }: { code: string }): number => Number(code === 'side-effect');
  return {
    flags: listed(flags.toSorted((a, b) => isEffect(b) - isEffect(a)).map((flag) => `${flagText(flag)} [${flag.code}]`)),
    unexecuted: listed(behaviour?.unexecuted.map(({ path, from, to }) => `${path}:${from}${to > from ? `-${to}` : ''}`)),
    still_failing: listed(still_failing),
  };
}
