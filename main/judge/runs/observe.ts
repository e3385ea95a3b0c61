import { readdir, readFile } from 'node:fs/promises';
import { unescape as unescapeUrl } from 'node:querystring';
import { stripVTControlCharacters } from 'node:util';
import { Fault } from '../../../shared/fault.ts';
import { formatCommand } from '../../../shared/format.ts';
import type { CommandResult } from '../../../shared/sandbox.ts';
import type { Argv } from '../../../shared/task.ts';
import { installedPath } from '../../platform/install.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import { findInText } from '../../repo/secrets/find.ts';
import { learnNamed, secretsOf } from '../../repo/secrets/survey.ts';
import { COLLECTED_BYTES } from '../../sandbox/limits.ts';
import type { Run, RunResult, Sandbox } from '../../sandbox/sandbox.ts';
import { readFindings } from './findings.ts';
import { readGoOutput } from './go-report.ts';
import { readJsonReport } from './json-report.ts';
import { type KnownFindings, withoutKnown } from './known-findings.ts';
import { type CheckRun, isFailure, type Observation, type Report, type TestResult } from './results.ts';
import { readCargoOutput } from './rust-report.ts';
import { readTextReport } from './text-report.ts';

type Paths = Sandbox['paths'];

const RUST_TARGETS = ['X86_64', 'AARCH64'].flatMap((cpu) =>
  ['UNKNOWN_LINUX_GNU', 'UNKNOWN_LINUX_MUSL', 'APPLE_DARWIN'].map((system) => `${cpu}_${system}`),
);

const WAS_CUT = /^\[.+ bytes of output cut\]$/m;
const UNCUT_CHARACTERS = 2 ** 20;

let reporters: Promise<Record<string, string>> | undefined;

export async function readReporters(folder = '.'): Promise<Record<string, string>> {
  const entries = await readdir(installedPath('resources/reporters', folder), { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  // A checkout on Windows may have given them CRLF, which a shell does not take.
  const read = async (name: string): Promise<string> =>
    (await readFile(installedPath('resources/reporters', folder, name), 'utf8')).replaceAll('\r', '');
  return Object.fromEntries(await Promise.all(files.map(async ({ name }) => [name, await read(name)])));
}

/** The file `wanted`, which has a tracer run only these tests. */
export function wantedFile(tests: TestResult[]): string {
  return tests.map(({ file, id }) => `${file}\t${id.replaceAll('\n', ' ')}`).join('\n');
}

/** The reporters travel in the environment, so they reach a runner through `npm test`, `make` or a script. */
export function instrument(
  argv: Argv,
  report: string,
  { work, aux }: Paths,
  testSeconds?: number,
): Run['commands'][number] {
  // Cargo splits its runner at spaces and knows no quotes.
  const cargo = /\s/.test(aux) ? [] : RUST_TARGETS;
  return {
    argv: argv.map((word) => word.replace(/\bPYTHONPATH=/, (setting) => `${setting}${aux}:`)),
    env: {
      UNDERSTUDY_REPORT: `${aux}/${report}`,
      UNDERSTUDY_WORK: work,
      ...(testSeconds && { UNDERSTUDY_TEST_SECONDS: String(Math.ceil(testSeconds)) }),
      PYTHONPATH: aux,
      NODE_OPTIONS: `--require "${aux}/preload.cjs"`,
      RUSTDOC: `${aux}/rustdoc.sh`,
      GOFLAGS: `'-exec=sh "${aux}/test-binary.sh" go'`,
      ...Object.fromEntries(cargo.map((target) => [`CARGO_TARGET_${target}_RUNNER`, `sh ${aux}/test-binary.sh cargo`])),
    },
  };
}

/** Turns the sandbox's paths, and its file URLs, into the repository's own. */
function relativeTo(work: string): (text: string) => string {
  const root = new RegExp(`(?<![\\w.-])(?:file://)?${work.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(/|$)`, 'gm');
  return (text) =>
    text.replace(/file:\/\/\S+/g, (url) => unescapeUrl(url)).replace(root, (_, slash) => (slash ? '' : '.'));
}

/** A report that was cut says nothing of the tests in its rest, so no verdict may be given on it. */
function requireWhole(report: string | undefined, argv: Argv): string {
  if (Buffer.byteLength(report ?? '') < COLLECTED_BYTES) return report ?? '';
  const cause = `The test report of \`${formatCommand(argv)}\` is over ${COLLECTED_BYTES / 2 ** 20} MiB, and cannot be read whole.`;
  throw new Fault('report-too-large', 'task', cause, 'Divide the tests between several checks, or run fewer of them.');
}

function readCheck(result: CommandResult, report: string, { collected }: RunResult, work: string): CheckRun {
  const relative = relativeTo(work);
  const output = relative(stripVTControlCharacters(result.output));
  const parts = [
    readJsonReport(requireWhole(collected[report], result.argv), (text) => relative(stripVTControlCharacters(text))),
    readTextReport(relative(requireWhole(collected[`${report}.text`], result.argv))),
    readGoOutput(output),
    readCargoOutput(output),
  ].filter((part) => part !== null);
  const merged: Report = {
    tests: parts.flatMap((part) => part.tests),
    replaced: parts.flatMap((part) => part.replaced),
    libraries: parts.flatMap((part) => part.libraries),
  };
  return { result: { ...result, output }, report: parts.length > 0 ? merged : null };
}

/** Nothing that a run printed goes further than this unmasked. */
async function masked({ result, report, uncut }: CheckRun, snapshot: Snapshot): Promise<CheckRun> {
  const { masker } = await secretsOf(snapshot);
  const said = [
    result.output,
    uncut,
    ...(report?.tests ?? []).flatMap((test) => [test.message, test.causes, test.values]),
  ]
    .filter(Boolean)
    .join('\n');
  const informed = masker.fork();
  await learnNamed(informed, snapshot, said);
  // One failure may spell out a value that another cuts short.
  informed.add(findInText(said));
  // A test's name must come out the same in every run, whatever else that run printed.
  const maskTest = (test: TestResult): TestResult => ({
    ...test,
    id: masker.mask(test.id),
    message: informed.maskKnown(test.message),
    ...(test.causes && { causes: informed.maskKnown(test.causes) }),
    ...(test.values && { values: informed.maskKnown(test.values) }),
  });
  return {
    result: { ...result, output: informed.maskKnown(result.output) },
    report: report && { ...report, tests: report.tests.map(maskTest) },
    ...(uncut && { uncut: informed.maskKnown(uncut) }),
  };
}

export interface Request {
  checks: Argv[];
  overlay: Overlay;
  witness: string[];
  timeoutMs: number;
  /** A single test that runs for longer, in whole seconds, is stopped, and fails as `hung`. */
  testSeconds?: number;
  known?: KnownFindings;
}

/** A sandbox keeps only the ends of a long output. A check whose findings were cut runs again, into a file. */
async function withUncut(
  check: CheckRun,
  sandbox: Sandbox,
  { overlay, timeoutMs }: Request,
  signal: AbortSignal,
): Promise<CheckRun> {
  const { argv, output, exit_code } = check.result;
  const hasFailedTests = check.report?.tests.some((test) => test.stage === 'test' && isFailure(test));
  if (!exit_code || hasFailedTests || !WAS_CUT.test(output) || readFindings(output).findings.length === 0) return check;
  const { work, aux } = sandbox.paths;
  const commands = [{ argv: ['sh', '-c', 'exec "$@" >"$0" 2>&1', `${aux}/output`, ...argv], env: {} }];
  const { collected } = await sandbox.run(
    { overlay, commands, aux: {}, collect: ['output'], witness: [], timeoutMs },
    signal,
  );
  const whole = collected.output ?? '';
  const kept =
    whole.length > UNCUT_CHARACTERS
      ? `${whole.slice(0, whole.lastIndexOf('\n', UNCUT_CHARACTERS))}\n\n[Further findings were not read.]`
      : whole;
  return { ...check, uncut: relativeTo(work)(stripVTControlCharacters(kept)) };
}

/** Runs the checks once and reads what their runners reported. */
export async function observe(sandbox: Sandbox, request: Request, signal: AbortSignal): Promise<Observation> {
  const { checks, testSeconds, known, ...rest } = request;
  const reportOf = (index: number): string => `report-${index}`;
  reporters ??= readReporters();
  const ran = await sandbox.run(
    {
      ...rest,
      commands: checks.map((argv, index) => instrument(argv, reportOf(index), sandbox.paths, testSeconds)),
      aux: await reporters,
      collect: checks.flatMap((_, index) => [reportOf(index), `${reportOf(index)}.text`]),
    },
    signal,
  );
  const read = ran.results.map((result, index) => {
    const argv = (!ran.buildFailed && checks[index]) || result.argv;
    return readCheck({ ...result, argv }, reportOf(index), ran, sandbox.paths.work);
  });
  return {
    checks: await Promise.all(
      read.map(async (check) =>
        masked(
          ran.buildFailed ? check : withoutKnown(await withUncut(check, sandbox, request, signal), known),
          sandbox.snapshot,
        ),
      ),
    ),
    buildFailed: ran.buildFailed,
    altered: ran.altered,
  };
}
