import type { CheckResult } from '../../shared/evidence.ts';
import type { Argv } from '../../shared/task.ts';
import type { Snapshot } from '../platform/tree.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { assertEnvironment } from './environment.ts';
import { observe } from './runs/observe.ts';
import { followChecks } from './scope/commands.ts';
import { resultsOf } from './suite.ts';
import { BASELINE_SECONDS } from './time-limit.ts';

interface Checks {
  checks: Argv[];
  snapshot: Snapshot;
  sandbox: Sandbox;
}

/** The checks on the snapshot as it is. Throws the same faults of the environment as a baseline. */
export async function runChecks({ checks, snapshot, sandbox }: Checks, signal: AbortSignal): Promise<CheckResult[]> {
  const request = { checks, overlay: new Map(), witness: [], timeoutMs: BASELINE_SECONDS * 1000 };
  const run = await observe(sandbox, request, signal);
  const reach = await followChecks(checks, snapshot, '.');
  await assertEnvironment(run, { task: { objective: '', write: [], targets: [] }, snapshot, reach });
  return resultsOf(run);
}
