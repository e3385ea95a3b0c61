import { type ChangedCall, rangeText } from '../../../shared/behaviour.ts';
import { type Evidence, flagText } from '../../../shared/evidence.ts';
import { firstOf, formatCount } from '../../../shared/format.ts';
import { paint } from '../terminal.ts';

const MOST_ALREADY_FAILING = 10;
const MOST_PLACES = 10;

/** Every one of them, to stand above all else that a reviewer reads. */
export function changedExpectationLines(evidence: Evidence | null): string[] {
  const tests = evidence?.changed_expectations ?? [];
  if (tests.length === 0) return [];
  return [...['Changed expectations:', ...tests.map((test) => `  ${test}`)].map((line) => paint('yellow', line)), ''];
}

function callLines(title: string, calls: ChangedCall[], more = 0): string[] {
  const lines = calls.flatMap(({ call, before, after }) => [
    `  ${call}`,
    `    before  ${before}`,
    `    after   ${after}`,
  ]);
  return calls.length > 0 ? [title, ...lines, ...(more > 0 ? [`  and ${formatCount(more)} more`] : [])] : [];
}

/** What the changed functions now do differently, and what of the change nothing shows. It leads a review. */
export function behaviourLines(evidence: Evidence | null): string[] {
  const { meant = [], side_effects = [], unexecuted = [], gaps = [], more } = evidence?.behaviour ?? {};
  const places = firstOf(unexecuted.map(rangeText), MOST_PLACES);
  const lines = [
    ...callLines('Changed as asked:', meant, more?.meant).map((line) => paint('none', line)),
    ...callLines('Also changed, and not asked for:', side_effects, more?.side_effects).map((line) =>
      paint('yellow', line),
    ),
    ...(places.length > 0 ? [paint('yellow', `No test executes ${places.join(', ')}.`)] : []),
    ...gaps.map((gap) => paint('dim', gap)),
  ];
  return lines.length > 0 ? [...lines, ''] : [];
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
