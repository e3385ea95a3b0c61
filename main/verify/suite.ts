import type { CheckPhase, Emit } from '../../shared/events.ts';
import type { CheckResult } from '../../shared/evidence.ts';
import type { Argv } from '../../shared/task.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import { compare, type Expectation } from './compare.ts';
import { assertEnvironment } from './environment.ts';
import type { JudgeSetup } from './judge.ts';
import type { Problem } from './problem.ts';
import { readText } from './reading/edits.ts';
import { observe } from './runs/observe.ts';
import { countTests, hasPassed, isFailure, type Observation, testsOf } from './runs/results.ts';
import { followChecks } from './scope/commands.ts';
import { isTestPath } from './scope/names.ts';
import type { Protection } from './scope/protection.ts';
import { maskNames } from './secrets.ts';
import { BASELINE_SECONDS, mayHaveStoppedEarly, secondsAfterPartialRun, secondsAfterWholeRun } from './time-limit.ts';

const DECLARES_TESTS = /^\s*((async )?def test|(await )?(test|it)(\.\w+)?\()/m;
const DECLARES_SKIPS = /skip|todo|xfail|expectedFailure|\bx(it|test|describe)\(|\.(runIf|only)\b/i;
const STARTS_RUNNER = /\b(unittest|pytest)\.main\(|['"]node:test['"]/;

export interface Trial {
  run: Observation;
  /** Empty when the run is green. */
  problems: Problem[];
}

/** A list of checks, visible or held out, whose baseline has run. */
export interface Suite {
  readonly expectation: Expectation;
  readonly timeoutMs: number;
  /** One run in a pristine sandbox. With no phase it leaves no event. */
  attempt(overlay: Overlay, phase: CheckPhase | null, signal: AbortSignal, timeoutMs?: number): Promise<Trial>;
}

export function resultsOf({ checks }: Observation): CheckResult[] {
  return checks.map((check) => ({ ...check.result, passed: hasPassed(check), tests: countTests([check]) }));
}

export function emitRun(emit: Emit, phase: CheckPhase, run: Observation, passed = run.checks.every(hasPassed)): void {
  emit({ type: 'check', phase, passed, results: resultsOf(run) });
}

function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}

async function readUnloaded(baseline: Observation, snapshot: Snapshot): Promise<Expectation['unloaded']> {
  const unloaded = new Map<string, { declaresTests: boolean; declaresSkips: boolean }>();
  for (const { file, stage } of testsOf(baseline.checks).filter(isFailure)) {
    if (stage === 'test' || file === null || !snapshot.files.has(file)) continue;
    const text = await readText(snapshot, file);
    unloaded.set(file, { declaresTests: DECLARES_TESTS.test(text), declaresSkips: DECLARES_SKIPS.test(text) });
  }
  return unloaded;
}

/** Whether a check starts a runner that we read, once the code loads or compiles. A wrapper leaves that open. */
async function startsRunner(check: Argv, snapshot: Snapshot, cwd: string): Promise<boolean> {
  const { commands, scripts } = await followChecks([check], snapshot, cwd);
  const [only, ...others] = commands;
  if (!only || others.length > 0 || only.some((word) => /^(--doc|--no-run|-c|-[IES])$/.test(word))) return false;
  const texts = await Promise.all([...scripts].map((path) => readText(snapshot, path)));
  return /^cargo test\b/.test(only.join(' ')) || texts.some((text) => STARTS_RUNNER.test(text));
}

/** Runs the baseline. Throws a `Fault` when the environment is to blame for its failure. */
export async function openSuite(
  { task, snapshot, sandbox, environment, emit }: JudgeSetup,
  protection: Protection,
  which: 'visible' | 'held-out',
  signal: AbortSignal,
): Promise<Suite> {
  const isVisible = which === 'visible';
  const checks = isVisible ? task.checks : (task.held_out?.checks ?? []);
  const absent = (isVisible ? protection.hidden : []).map((path) => [path, null] as const);
  const guarded = [...protection.witness, ...(isVisible ? [] : protection.hidden)];

  function run(edits: Overlay, timeoutMs: number, stop: AbortSignal): Promise<Observation> {
    const overlay = new Map([...edits, ...absent]);
    const witness = [...new Set([...guarded, ...edits.keys()])].filter((path) => overlay.get(path) !== null);
    return observe(sandbox, { checks, overlay, witness, timeoutMs }, stop);
  }

  const started = performance.now();
  const baseline = await run(new Map(), (task.limits.check_seconds ?? BASELINE_SECONDS) * 1000, signal);
  const baselineSeconds = secondsSince(started);
  let seconds = mayHaveStoppedEarly(baseline, protection.reach.commands)
    ? secondsAfterPartialRun(baselineSeconds, snapshot.where(isTestPath).length)
    : secondsAfterWholeRun(baselineSeconds);
  emitRun(emit, isVisible ? 'baseline' : 'held-out', baseline);
  await assertEnvironment(baseline, { task, snapshot, reach: protection.reach });

  const expectation: Expectation = {
    baseline,
    targets: isVisible ? await maskNames(task.targets, snapshot) : [],
    unloaded: await readUnloaded(baseline, snapshot),
    mustReport: await Promise.all(
      checks.map(async (check, index) => {
        const wasCutShort = baseline.buildFailed || baseline.checks[index]?.result.exit_code !== 0;
        return wasCutShort && (await startsRunner(check, snapshot, environment?.cwd ?? '.'));
      }),
    ),
    isTest: (path) => protection.isTest(path) || protection.hidden.includes(path) || /(^|\/)conftest\.py$/.test(path),
    isLifted: (path) => protection.lifted(path) !== null,
  };
  const timeoutMs = (): number => Math.ceil((task.limits.check_seconds ?? seconds) * 1000);
  return {
    expectation,
    get timeoutMs() {
      return timeoutMs();
    },
    async attempt(overlay, phase, stop, limitMs = timeoutMs()) {
      const began = performance.now();
      const observed = await run(overlay, limitMs, stop);
      const problems = compare(observed, expectation);
      // A green run is whole, and so the best measure for the replications and the probe.
      if (phase && problems.length === 0)
        seconds = secondsAfterWholeRun(Math.max(baselineSeconds, secondsSince(began)));
      if (phase) emitRun(emit, phase, observed, problems.length === 0);
      return { run: observed, problems };
    },
  };
}
