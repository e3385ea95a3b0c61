// A linter reads the whole project. So that one file can be mended alone, the errors known in the others may stay.
import { formatCommand, plural } from '../../../shared/format.ts';
import type { FrozenTask } from '../../../shared/task.ts';
import { type Finding, isWarning, readFindings } from './findings.ts';
import { type CheckRun, isFailure } from './results.ts';

export type KnownFindings = NonNullable<FrozenTask['known_findings']>;

/** Begins the output of a red check that counts as passed. */
export const ONLY_KNOWN = 'Only known errors are left';

/** What a tool prints when it has stopped early, or has not listed all that it found. */
const INCOMPLETE =
  /^(?:error\b|panic:|Traceback|\[.+ bytes of output cut\]|\[Further findings)|prevented further checking|diagnostics not shown|too many errors|could not compile|INTERNAL ERROR/im;

/** The errors of a red check by file, if they are all that is wrong and none can be hidden. */
export function errorsByFile({ result, report, uncut }: CheckRun): Map<string, Finding[]> | null {
  if (result.ending !== 'exited' || result.exit_code === 0 || report?.tests.some(isFailure)) return null;
  const { findings, rest } = readFindings(uncut ?? result.output);
  const errors = findings.filter((finding) => !isWarning(finding));
  return errors.length === 0 || INCOMPLETE.test(rest) ? null : Map.groupBy(errors, ({ path }) => path);
}

/** The check as if it had not been told of the files that have no more errors than are known. */
export function withoutKnown(check: CheckRun, known: KnownFindings = {}): CheckRun {
  const counts = new Map(Object.entries(known[formatCommand(check.result.argv)] ?? {}));
  const errors = counts.size > 0 && errorsByFile(check);
  if (!errors) return check;
  const own = [...errors].flatMap(([path, found]) => (found.length > (counts.get(path) ?? 0) ? found : []));
  const output =
    own.map(({ path, line, message }) => `${path}:${line}:1: ${message}\n`).join('') ||
    `${ONLY_KNOWN}, in ${plural(errors.size, 'other file')}.`;
  return {
    report: check.report,
    result: { ...check.result, exit_code: own.length > 0 ? check.result.exit_code : 0, output },
  };
}

/** What may stay once all of these tasks are done: only what each that runs the check allows. */
export function knownToAll(tasks: FrozenTask[]): KnownFindings {
  const known: KnownFindings = {};
  for (const task of tasks) {
    for (const command of task.checks.map(formatCommand)) {
      const own = task.known_findings?.[command] ?? {};
      const counts = Object.entries(known[command] ?? own);
      known[command] = Object.fromEntries(counts.map(([path, count]) => [path, Math.min(count, own[path] ?? 0)]));
    }
  }
  return known;
}

/** Such a task is proved by its linter. Its tests only keep it from breaking anything. */
export function isAboutFindings({ known_findings, targets }: FrozenTask): boolean {
  return known_findings !== undefined && targets.length === 0;
}
