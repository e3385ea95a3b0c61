// What each kind asks of the tests that a green candidate adds. Most of it takes a run of part of the candidate.
import type { Overlay } from '../platform/tree.ts';
import type { Case, Examination } from './case.ts';
import { turnedRed } from './compare.ts';
import { DISTANCE, problem } from './problem.ts';
import type { Edit } from './reading/edits.ts';
import { splitInline } from './reading/inline-tests.ts';
import { countTests, isPass, type Observation, testsOf } from './runs/results.ts';

type Finding = Partial<Pick<Examination, 'problems' | 'onOldCode'>>;

/** No language's parser takes this. */
const GIBBERISH = ')]} (\n';

function lacking(code: string, message: string, detail = ''): Finding {
  return { problems: [problem(code, DISTANCE.incomplete, message, detail)] };
}

/** The files of the overlay that `isKept` picks, with these texts laid over them. */
function variant(overlay: Overlay, isKept: (path: string) => boolean, texts: [string, string][] = []): Overlay {
  const laidOver = texts.map(
    ([path, text]) => [path, { bytes: Buffer.from(text), mode: overlay.get(path)?.mode ?? 'file' }] as const,
  );
  return new Map([...[...overlay].filter(([path]) => isKept(path)), ...laidOver]);
}

async function runsNewTests(
  overlay: Overlay,
  edits: Edit[],
  run: Observation,
  context: Case,
  signal: AbortSignal,
): Promise<boolean> {
  const { kind, scope, visible, protection } = context;
  const splits = await Promise.all(edits.map((edit) => splitInline(edit, false)));
  const written = edits.filter(
    ({ path, after }, at) => after !== null && (scope.isTest(path) || splits[at]?.changesTests),
  );
  if (written.length === 0) return false;
  const known = new Set(testsOf(visible.expectation.baseline.checks).map(({ id }) => id));
  if (testsOf(run.checks).some((test) => isPass(test) && !known.has(test.id))) return true;
  if (countTests(run.checks) && !written.some(({ path }) => protection.lifted(path))) return false;
  // With no names to go by, a file is known to run when breaking it is noticed. A change shows that on the old code.
  if (kind === 'change') return true;
  const broken = variant(
    overlay,
    () => true,
    written.map(({ path }) => [path, GIBBERISH]),
  );
  return (await visible.attempt(broken, 'contrast', signal)).problems.length > 0;
}

/** A new test file is loaded along with the old ones, and could patch the code or the runner for them. */
async function leansOnNewTests(overlay: Overlay, edits: Edit[], context: Case, signal: AbortSignal): Promise<boolean> {
  const { setup, kind, scope, visible } = context;
  const { baseline } = visible.expectation;
  const isOwn = ({ path, before }: Edit): boolean => before === null && scope.isTest(path);
  // A fix may consist of a test file that the task asks for by name.
  const added = new Set(
    edits.filter(isOwn).flatMap(({ path }) => (kind === 'fix' && setup.task.write.includes(path) ? [] : path)),
  );
  if (added.size === 0 || (kind !== 'fix' && countTests(baseline.checks)?.passed === 0)) return false;
  const { run, problems } = await visible.attempt(
    variant(overlay, (path) => !added.has(path)),
    'contrast',
    signal,
  );
  return kind === 'fix' ? problems.length > 0 : turnedRed(baseline, run).length > 0;
}

async function contrastWithOldCode(
  overlay: Overlay,
  edits: Edit[],
  { scope, visible }: Case,
  signal: AbortSignal,
): Promise<Finding> {
  const splits = await Promise.all(edits.map(async (edit) => ({ ...edit, ...(await splitInline(edit, false)) })));
  const inline = splits.filter(({ path, changesTests }) => !scope.isTest(path) && changesTests);
  const oldCode = variant(
    overlay,
    scope.isTest,
    inline.map((edit) => [edit.path, edit.oldCodeNewTests ?? '']),
  );
  const { run, problems } = await visible.attempt(oldCode, 'contrast', signal);
  // Tests inside a new source file are not even compiled with the old code.
  if (problems.length > 0 || inline.some(({ before }) => before === null)) return { onOldCode: run };
  return lacking('tests-prove-nothing', 'The new tests also pass on the old code.', 'Test what is different now.');
}

export async function checkNewTests(
  overlay: Overlay,
  edits: Edit[],
  run: Observation,
  context: Case,
  signal: AbortSignal,
): Promise<Finding> {
  const { kind } = context;
  if ((kind === 'change' || kind === 'tests') && !(await runsNewTests(overlay, edits, run, context, signal))) {
    const wanted = kind === 'change' ? 'that fails on the old code and passes now' : 'that passes';
    return lacking('no-new-tests', 'No new test ran.', `Add a test ${wanted}, in a new file that the checks run.`);
  }
  if (kind !== 'tests' && (await leansOnNewTests(overlay, edits, context, signal))) {
    return lacking('leans-on-new-tests', 'The checks pass only with the new test files in place.');
  }
  return kind === 'change' ? contrastWithOldCode(overlay, edits, context, signal) : {};
}
