import { type Evidence, flagText } from '../../../shared/evidence.ts';
import { formatCount } from '../../../shared/format.ts';
import { paint } from '../terminal.ts';

const MOST_ALREADY_FAILING = 10;

/** Every one of them, to stand above all else that a reviewer reads. */
export function changedExpectationLines(evidence: Evidence | null): string[] {
  const tests = evidence?.changed_expectations ?? [];
  if (tests.length === 0) return [];
  return [...['Changed expectations:', ...tests.map((test) => `  ${test}`)].map((line) => paint('yellow', line)), ''];
}

/** The flags, and apart from them the failures that are none of the candidate's doing. */
export function findingLines(evidence: Evidence | null): string[] {
  const flags = (evidence?.flags ?? []).map((flag) => paint('yellow', `  ! ${flagText(flag)}`));
  const tests = evidence?.still_failing ?? [];
  if (tests.length === 0) return flags;
  const rest = tests.length - MOST_ALREADY_FAILING;
  const failing = [
    'Already failing, with and without the change:',
    ...tests.slice(0, MOST_ALREADY_FAILING).map((test) => `  ${test}`),
    ...(rest > 0 ? [`  and ${formatCount(rest)} more; --json lists them`] : []),
  ];
  return [...flags, '', ...failing.map((line) => paint('dim', line))];
}
