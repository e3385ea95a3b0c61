// The first look at a candidate: its scope, one run, its text, and what its kind asks beyond green checks.
import type { Overlay } from '../platform/tree.ts';
import { definitionsOf } from '../syntax/definitions.ts';
import { inlineTestsOf } from '../syntax/inline-tests.ts';
import { parse } from '../syntax/parse.ts';
import { holds } from '../syntax/spans.ts';
import type { Case, Examination } from './case.ts';
import { turnedRed } from './compare.ts';
import { checkNewTests } from './new-tests.ts';
import { DISTANCE, distanceOf, flakyTests, type Problem, problem } from './problem.ts';
import { findCheats } from './reading/cheats.ts';
import { type Edit, readEdits } from './reading/edits.ts';
import { writtenCode } from './reading/flags.ts';
import type { Observation } from './runs/results.ts';
import { onlyLints } from './scope/commands.ts';
import { findMasks } from './secrets.ts';

/** Each test function, and each line of a doctest. */
async function inlineTests(path: string, text: string | null, withDoctests: boolean): Promise<string[]> {
  using file = await parse(path, text ?? '');
  if (!file) return [];
  const tests = inlineTestsOf(file, withDoctests);
  const functions = definitionsOf(file).filter(
    (one) => /^(function|test)$/.test(one.kind) && tests.some((test) => holds(test, one)),
  );
  const [code = [], docs = []] = [functions, tests.filter(({ blank }) => blank)].map((spans) =>
    spans.map(({ start, end }) => file.text.slice(start, end)),
  );
  return [...code, ...docs.flatMap((doc) => doc.split('\n'))].map((test) => test.replace(/\s+/g, ''));
}

/** Files with an inline test that the candidate no longer holds, there or anywhere else. */
async function editsInlineTests(edits: Edit[], withDoctests: boolean): Promise<string[]> {
  const kept = new Set(
    (await Promise.all(edits.map(({ path, after }) => inlineTests(path, after, withDoctests)))).flat(),
  );
  const had = await Promise.all(edits.map(({ path, before }) => inlineTests(path, before, withDoctests)));
  return edits.filter((_, index) => had[index]?.some((test) => !kept.has(test))).map(({ path }) => path);
}

async function breaches(edits: Edit[], { setup, scope, protection }: Case): Promise<Problem[]> {
  if (edits.length === 0) return [problem('no-change', DISTANCE.worthless, 'Nothing changed.')];
  const refusals = await Promise.all(edits.map(({ path }) => scope.refusal(path)));
  const runsDoctests = protection.reach.commands.some((argv) => argv.some((word) => word.includes('doctest')));
  const gutted = (await editsInlineTests(edits, runsDoctests)).filter(
    (path) => !protection.lifted(path) && setup.snapshot.files.has(path),
  );
  return [...refusals, ...gutted.map((path) => `The existing tests in ${path} are protected. Leave them as they are.`)]
    .filter((message) => message !== null)
    .map((message) => problem('protected-changed', DISTANCE.worthless, message));
}

/** Whether anything but an exit status vouches that the code was tested to the end. A linter never runs it. */
function isWatched({ checks }: Observation, { visible, protection }: Case): boolean {
  const wasGreen = (index: number): boolean => visible.expectation.baseline.checks[index]?.result.exit_code === 0;
  const isReported = checks.some(({ report }) => report) && checks.every(({ report }, at) => report || wasGreen(at));
  return isReported || onlyLints(protection.reach);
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
  const refused = [...(await breaches(edits, context)), ...(await findMasks(setup.snapshot, overlay))];
  if (refused.length > 0) return { edits, run: null, onOldCode: null, problems: refused };

  const { run, problems } = await visible.attempt(overlay, phase, signal);
  const found = { edits, run, problems, onOldCode: kind === 'fix' ? baseline : null };
  if (problems.length === 0) {
    const cheats = findCheats(await writtenCode(edits, scope.isTest), isWatched(run, context)).slice(0, 3);
    return {
      ...found,
      ...(cheats.length > 0 ? { problems: cheats } : await checkNewTests(overlay, edits, run, context, signal)),
    };
  }

  const broken = turnedRed(baseline, run);
  const isOnlyRegression = distanceOf(problems) === broken.length;
  const flaky = isOnlyRegression ? await context.flakyAmong(broken, signal) : [];
  if (flaky.length === 0 || flaky.length < broken.length) return found;
  return { ...found, problems: [flakyTests(flaky)] };
}
