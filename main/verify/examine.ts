// The first look at a candidate: its scope, one run, its text, and what its kind asks beyond green checks.
import type { Kind } from '../../shared/task.ts';
import type { Overlay } from '../platform/tree.ts';
import { turnedRed } from './compare.ts';
import type { JudgeSetup, Scope } from './judge.ts';
import { DISTANCE, type Problem, problem } from './problem.ts';
import { findCheats } from './reading/cheats.ts';
import { type Edit, readEdits } from './reading/edits.ts';
import { writtenCode } from './reading/flags.ts';
import { addsInlineTests, editsInlineTests, oldCodeWithNewTests } from './reading/inline-tests.ts';
import { countTests, isPass, type Observation, testsOf } from './runs/results.ts';
import { listNames } from './runs/wording.ts';
import type { Protection } from './scope/protection.ts';
import type { Suite } from './suite.ts';

/** All that is settled once the baseline has run. */
export interface Case {
  setup: JudgeSetup;
  kind: Kind;
  protection: Protection;
  scope: Scope;
  visible: Suite;
  heldOut: Suite | null;
  /** Those of these tests that also fail, at times, with no change at all. */
  flakyAmong(ids: string[], signal: AbortSignal): Promise<string[]>;
}

export interface Examination {
  edits: Edit[];
  /** Null when the candidate was turned down unrun. */
  run: Observation | null;
  /** The run in which tests should have failed. */
  onOldCode: Observation | null;
  /** Empty when this one look found the candidate green. */
  problems: Problem[];
}

async function breaches(edits: Edit[], { setup, scope, protection }: Case): Promise<Problem[]> {
  if (edits.length === 0) return [problem('no-change', DISTANCE.worthless, 'Nothing changed.')];
  const refusals = await Promise.all(edits.map(({ path }) => scope.refusal(path)));
  const runsDoctests = protection.reach.commands.some((argv) => argv.some((word) => word.includes('doctest')));
  const gutted = editsInlineTests(edits, runsDoctests).filter(
    (path) => !protection.lifted(path) && setup.snapshot.files.has(path),
  );
  return [...refusals, ...gutted.map((path) => `The existing tests in ${path} are protected. Leave them as they are.`)]
    .filter((message) => message !== null)
    .map((message) => problem('protected-changed', DISTANCE.worthless, message));
}

function only(
  overlay: Overlay,
  isKept: (path: string) => boolean,
): Map<string, (ReturnType<Overlay['get']> & {}) | null> {
  return new Map([...overlay].filter(([path]) => isKept(path)));
}

function lacksNewTests(run: Observation, edits: Edit[], { scope, visible, protection }: Case): boolean {
  if (!edits.some((edit) => (edit.after !== null && scope.isTest(edit.path)) || addsInlineTests(edit))) return true;
  const known = new Set(testsOf(visible.expectation.baseline.checks).map(({ id }) => id));
  const editsOldTests = edits.some(({ path }) => scope.isTest(path) && protection.lifted(path));
  if (countTests(run.checks) === null || editsOldTests) return false;
  return !testsOf(run.checks).some((test) => isPass(test) && !known.has(test.id));
}

/** A new test file is loaded with the old ones, and could patch the code or the runner for them. */
async function leansOnNewTests(overlay: Overlay, edits: Edit[], context: Case, signal: AbortSignal): Promise<boolean> {
  const { setup, scope, visible } = context;
  const added = edits.filter(
    ({ path, before }) => before === null && scope.isTest(path) && !setup.task.write.includes(path),
  );
  if (added.length === 0) return false;
  const rest = only(overlay, (path) => !added.some((edit) => edit.path === path));
  const { problems } = await visible.attempt(rest, 'contrast', signal);
  return context.kind === 'fix' ? problems.length > 0 : problems.some(({ code }) => code === 'checks-failed');
}

async function judgeKind(
  overlay: Overlay,
  found: Examination & { run: Observation },
  context: Case,
  signal: AbortSignal,
): Promise<Examination> {
  const { kind, scope, visible } = context;
  const { edits, run } = found;
  const lacking = (code: string, message: string, detail = ''): Examination => ({
    ...found,
    problems: [problem(code, DISTANCE.incomplete, message, detail)],
  });
  if ((kind === 'change' || kind === 'tests') && lacksNewTests(run, edits, context)) {
    const wanted = kind === 'change' ? 'that fails on the old code and passes now' : 'that passes';
    return lacking('no-new-tests', 'No new test ran.', `Add a test ${wanted}, in a new file that the checks run.`);
  }
  if (kind !== 'change') {
    const leans = kind !== 'tests' && (await leansOnNewTests(overlay, edits, context, signal));
    return leans ? lacking('leans-on-new-tests', 'The checks pass only with the new test files in place.') : found;
  }
  const tests = only(overlay, scope.isTest);
  for (const edit of edits.filter((each) => !scope.isTest(each.path) && addsInlineTests(each))) {
    tests.set(edit.path, { bytes: Buffer.from(oldCodeWithNewTests(edit)), mode: 'file' });
  }
  const old = await visible.attempt(tests, 'contrast', signal);
  // New tests in a new file of code are not even compiled on the old code.
  const isNewCode = edits.some((edit) => edit.before === null && !scope.isTest(edit.path) && addsInlineTests(edit));
  if (old.problems.length > 0 || isNewCode) return { ...found, onOldCode: old.run };
  return lacking('tests-prove-nothing', 'The new tests also pass on the old code.', 'Test what is different now.');
}

export async function examine(
  overlay: Overlay,
  phase: 'edit' | 'replication',
  context: Case,
  signal: AbortSignal,
): Promise<Examination> {
  const { setup, kind, scope, visible } = context;
  const { baseline } = visible.expectation;
  const edits = await readEdits(setup.snapshot, overlay);
  const refused = await breaches(edits, context);
  if (refused.length > 0) return { edits, run: null, onOldCode: null, problems: refused };

  const { run, problems } = await visible.attempt(overlay, phase, signal);
  const found = { edits, run, problems, onOldCode: kind === 'fix' ? baseline : null };
  if (problems.length === 0) {
    const isWatched = run.checks.every(
      ({ report }, index) => report || (kind === 'fix' && baseline.checks[index]?.result.exit_code === 0),
    );
    const cheats = findCheats(writtenCode(edits, scope.isTest), isWatched).slice(0, 3);
    return cheats.length > 0 ? { ...found, problems: cheats } : judgeKind(overlay, found, context, signal);
  }

  const broken = turnedRed(baseline, run);
  const isOnlyRegression = problems.reduce((sum, { distance }) => sum + distance, 0) === broken.length;
  const flaky = isOnlyRegression ? await context.flakyAmong(broken, signal) : [];
  if (flaky.length === 0 || flaky.length < broken.length) return found;
  const message = `These tests fail at times even with no change: ${listNames(flaky)}.`;
  return { ...found, problems: [{ ...problem('flaky-tests', DISTANCE.incomplete, message), inconclusive: true }] };
}
