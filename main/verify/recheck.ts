// Runs of checks outside a job's attempts, where no model is involved and no scope applies.
import type { Emit } from '../../shared/events.ts';
import type { CheckResult } from '../../shared/evidence.ts';
import type { Reason } from '../../shared/fault.ts';
import type { Argv } from '../../shared/task.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { compare } from './compare.ts';
import { assertEnvironment } from './environment.ts';
import { observe } from './runs/observe.ts';
import { hasPassed, isFailure, type Observation, testsOf } from './runs/results.ts';
import { listNames } from './runs/wording.ts';
import { followChecks } from './scope/commands.ts';
import { isTestPath } from './scope/names.ts';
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
  timeoutMs: number;
  emit: Emit;
}

/** The checks on the snapshot as it is. Throws the same faults of the environment as a baseline. */
export async function runChecks({ checks, snapshot, sandbox }: Checks, signal: AbortSignal): Promise<CheckResult[]> {
  const request = { checks, overlay: new Map(), witness: [], timeoutMs: BASELINE_SECONDS * 1000 };
  const run = await observe(sandbox, request, signal);
  const reach = await followChecks(checks, snapshot, '.');
  await assertEnvironment(run, { task: { objective: '', write: [], targets: [] }, snapshot, reach });
  return resultsOf(run);
}

/** Why verified changes do not hold on a tree that has moved on, or null. Failures that it has without them may stay. */
export async function recheck(merge: Merge, signal: AbortSignal): Promise<Reason | null> {
  const { checks, sandbox, overlay, fixed, timeoutMs, emit } = merge;
  const witness = [...overlay].flatMap(([path, file]) => (file ? path : []));
  const merged = await observe(sandbox, { checks, overlay, witness, timeoutMs }, signal);
  let baseline: Observation = { checks: [], buildFailed: false, altered: [] };
  if (testsOf(merged.checks).some(isFailure) && fixed.length > 0) {
    baseline = await observe(sandbox, { checks, overlay: new Map(), witness: [], timeoutMs }, signal);
    emitRun(emit, 'baseline', baseline);
  }
  const rules = { unloaded: new Map(), mustReport: [], isTest: isTestPath, isLifted: () => true };
  // What the tree's own code does to its runner is not the candidate's doing.
  const problems = compare(merged, { ...rules, baseline, targets: fixed }).filter(
    ({ code }) => code !== 'runner-changed' || !merged.checks.every(hasPassed),
  );
  emitRun(emit, 'merge', merged, problems.length === 0);
  if (!problems[0]) return null;
  const failing = testsOf(merged.checks).flatMap((test) => (isFailure(test) ? test.id : []));
  const where = failing.length > 0 ? ` Failing: ${listNames(failing)}.` : '';
  return {
    code: 'merge-failed',
    blame: 'user',
    message: `The change does not hold on the files as they are now. ${problems[0].message}${where}`,
    remedy: 'Nothing was changed. Retry the job on the current files.',
  };
}
