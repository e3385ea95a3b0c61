import type { TestCounts } from '../../../shared/evidence.ts';
import type { CommandResult } from '../../../shared/sandbox.ts';

export type Status = keyof TestCounts;

export interface TestResult {
  id: string;
  /** Its file, or its folder for a Go package. Null when the runner does not say. */
  file: string | null;
  /** `load` and `unfinished` stand for a whole file or runner, whose tests are then not all listed. */
  stage: 'test' | 'load' | 'unfinished';
  status: Status;
  message: string;
  /** The errors behind it. This and `values` are only told to a model: no verdict rests on them. */
  causes?: string;
  /** The variables where it was raised, one to a line. */
  values?: string;
  /** It failed by running past the request's `testSeconds`. */
  hung?: true;
}

/** What the reporters saw of one check. */
export interface Report {
  tests: TestResult[];
  /** Parts of the runner or its assertions that were swapped during the run, and by which file. */
  replaced: { what: string; by: string | null }[];
  /** Top-level Python modules that came from outside the repository. */
  libraries: string[];
}

export interface CheckRun {
  result: CommandResult;
  /** Null when no runner that we can read was started. */
  report: Report | null;
  /** Where `result.output` is a list of findings that was cut: the whole of it. No verdict rests on it. */
  uncut?: string;
}

/** All checks, once, in one pristine sandbox. */
export interface Observation {
  /** Only the build, if that failed. */
  checks: CheckRun[];
  buildFailed: boolean;
  altered: string[];
}

export function testsOf(checks: readonly CheckRun[]): TestResult[] {
  return checks.flatMap((check) => check.report?.tests ?? []);
}

export function isFailure(test: TestResult): boolean {
  return test.status === 'failed';
}

export function isPass(test: TestResult): boolean {
  return test.status === 'passed';
}

/** A report outranks the exit status, which a pipe or the code under test can force to 0. */
export function hasPassed({ result, report }: CheckRun): boolean {
  return result.exit_code === 0 && !report?.tests.some(isFailure);
}

export function countTests(checks: readonly CheckRun[]): TestCounts | null {
  if (checks.every((check) => !check.report)) return null;
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const test of testsOf(checks)) if (test.stage === 'test') counts[test.status]++;
  return counts;
}

export function unfinished(id: string, file: string | null, message = ''): TestResult {
  return { id, file, stage: 'unfinished', status: 'failed', message };
}

export function hung(test: TestResult, seconds: number, stack: string[]): TestResult {
  return { ...test, status: 'failed', hung: true, message: [`Did not end within ${seconds} s.`, ...stack].join('\n') };
}

export function notCompiled(id: string, errors: string[]): TestResult {
  return { id, file: null, stage: 'load', status: 'failed', message: [...new Set(errors)].join('') };
}

/** For a runner of which only the tests are known. */
export function reportOf(tests: TestResult[]): Report {
  return { tests, replaced: [], libraries: [] };
}

function segments(name: string): string {
  return `\0${name.replace(/\.py(?=::|$)/, '').replace(/::| > |[./[\]]/g, '\0')}\0`;
}

/** A target names a test, or the class, suite or file around it, with any runner's separators. */
export function isNamedBy(target: string, test: TestResult): boolean {
  return test.stage === 'test' && segments(test.id).includes(segments(target));
}
