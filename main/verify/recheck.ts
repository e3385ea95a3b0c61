// Runs of checks outside a job's attempts, where no model is involved and no scope applies.
import type { Emit } from '../../shared/events.ts';
import type { CheckResult } from '../../shared/evidence.ts';
import type { Reason } from '../../shared/fault.ts';
import type { Argv } from '../../shared/task.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { compare } from './compare.ts';
import { assertEnvironment } from './environment.ts';
import type { Problem } from './problem.ts';
import { observe } from './runs/observe.ts';
import { hasPassed, isFailure, type Observation, testsOf } from './runs/results.ts';
import { listNames } from './runs/wording.ts';
import { followChecks } from './scope/commands.ts';
import { isTestPath } from './scope/names.ts';
import { maskNames } from './secrets.ts';
import { emitRun, resultsOf } from './suite.ts';
import { BASELINE_SECONDS } from './time-limit.ts';

interface Checks {
  checks: Argv[];
  snapshot: Snapshot;
  sandbox: Sandbox;
}

interface Merge extends Checks {
  overlay: Overlay;
  /** Tests that must run and pass. */
  fixed: string[];
  /** The change is a refactor or adds tests, so it had nothing to turn green. */
  keepsBehaviour: boolean;
  /** The user's files as the job saw them. */
  verifiedOn: Snapshot;
  timeoutMs: number;
  emit: Emit;
}

const NOT_RUN: Observation = { checks: [], buildFailed: false, altered: [] };

/** The checks on the snapshot as it is. Throws the same faults of the environment as a baseline. */
export async function runChecks({ checks, snapshot, sandbox }: Checks, signal: AbortSignal): Promise<CheckResult[]> {
  const request = { checks, overlay: new Map(), witness: [], timeoutMs: BASELINE_SECONDS * 1000 };
  const run = await observe(sandbox, request, signal);
  const reach = await followChecks(checks, snapshot, '.');
  await assertEnvironment(run, { task: { objective: '', write: [], targets: [] }, snapshot, reach });
  return resultsOf(run);
}

/** Puts the test files that the user has edited since back as the job saw them. Those of the change itself stay. */
async function withoutNewerTests({ snapshot, verifiedOn, overlay }: Merge): Promise<Overlay | null> {
  const newer = snapshot.changesSince(verifiedOn.id)?.filter(({ path }) => isTestPath(path) && !overlay.has(path));
  if (!newer?.length) return null;
  const older = new Map(overlay);
  for (const { path, before } of newer)
    older.set(path, before && { bytes: await verifiedOn.read(path), mode: before.mode });
  return older;
}

/**
 * Whether a red run says nothing against the change, as when a test that the user has begun keeps all others from
 * loading. A runner whose tests cannot be read shows that only for a change that had nothing to turn green.
 */
function blamesNoChange(run: Observation, baseline: Observation, { fixed, keepsBehaviour }: Merge): boolean {
  if (baseline.checks.some((check, index) => hasPassed(check) && !(run.checks[index] && hasPassed(run.checks[index]))))
    return false;
  const tests = testsOf(run.checks);
  if (tests.length === 0 && fixed.length === 0) return keepsBehaviour;
  const old = new Set(testsOf(baseline.checks).flatMap((test) => (isFailure(test) ? test.id : [])));
  const targets = new Set(fixed);
  return tests.filter(isFailure).every(({ id }) => old.has(id) && !targets.has(id));
}

/** Why verified changes do not hold on a tree that has moved on, or null. Failures that it has without them may stay. */
export async function recheck(given: Merge, signal: AbortSignal): Promise<Reason | null> {
  // An earlier version stored the names unmasked.
  const merge = { ...given, fixed: await maskNames(given.fixed, given.snapshot) };
  const { checks, sandbox, overlay, fixed, keepsBehaviour, timeoutMs, emit } = merge;
  const run = (edits: Overlay): Promise<Observation> => {
    const witness = [...edits].flatMap(([path, file]) => (file ? path : []));
    return observe(sandbox, { checks, overlay: edits, witness, timeoutMs }, signal);
  };
  const rules = { unloaded: new Map(), mustReport: [], isTest: isTestPath, isLifted: () => true };
  const judge = (observed: Observation, baseline: Observation): Problem[] => {
    // What the tree's own code does to its runner is not the candidate's doing.
    const found = compare(observed, { ...rules, baseline, targets: fixed, keepsOldFailures: keepsBehaviour }).filter(
      ({ code }) => code !== 'runner-changed' || !observed.checks.every(hasPassed),
    );
    emitRun(emit, 'merge', observed, found.length === 0);
    return found;
  };

  const merged = await run(overlay);
  const isRed = !merged.checks.every(hasPassed);
  const baseline = isRed ? await run(new Map()) : NOT_RUN;
  if (isRed) emitRun(emit, 'baseline', baseline);
  const problems = judge(merged, baseline);
  if (!problems[0]) return null;

  const older = isRed && blamesNoChange(merged, baseline, merge) && (await withoutNewerTests(merge));
  if (older) {
    emit({
      type: 'note',
      message: 'The checks fail without the change too, so they run again without your newer tests',
    });
    if (judge(await run(older), NOT_RUN).length === 0) return null;
  }
  const failing = testsOf(merged.checks).flatMap((test) => (isFailure(test) ? test.id : []));
  const where = failing.length > 0 ? ` Failing: ${listNames(failing)}.` : '';
  return {
    code: 'merge-failed',
    blame: 'user',
    message: `The change does not hold on the files as they are now. ${problems[0].message}${where}`,
    remedy: 'Nothing was changed. Retry the job on the current files.',
  };
}
