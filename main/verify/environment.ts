// Tells a baseline that fails because of the code from one that fails because of where it runs.
import { Fault } from '../../shared/fault.ts';
import { formatCommand } from '../../shared/format.ts';
import type { FrozenTask } from '../../shared/task.ts';
import { matcher } from '../platform/globs.ts';
import { nearest } from '../platform/nearest.ts';
import type { Snapshot } from '../platform/tree.ts';
import { missingGenerated } from './generated.ts';
import { readText } from './reading/edits.ts';
import {
  type CheckRun,
  hasPassed,
  isFailure,
  isNamedBy,
  isPass,
  type Observation,
  type TestResult,
  testsOf,
} from './runs/results.ts';
import { describeEnding, tidy } from './runs/wording.ts';
import type { Reach } from './scope/commands.ts';
import { missingCredential } from './secrets.ts';

interface Project {
  task: Pick<FrozenTask, 'objective' | 'write' | 'targets'>;
  snapshot: Snapshot;
  reach: Reach;
}

type Relevance = (test: TestResult) => boolean;

const INSTALL = 'Install it where the checks run, or name an image that has it in .understudy.toml.';
const MANIFEST = /(^|\/)(requirements[^/]*\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|package\.json)$/;
const POPULAR = /^(numpy|pandas|scipy|requests|httpx|yaml|django|flask|fastapi|pydantic|sqlalchemy|torch|pytest)$/;
/** Where the checks run a build, a file that it fails to make may be the bug. */
const BUILDS = /^tsc$|build|generate/;
const OFFLINE =
  /^.*(Temporary failure in name resolution|Network is unreachable|EAI_AGAIN|ENOTFOUND|ENOTCACHED|module lookup disabled|missing go\.sum entry|no matching package named|failed to download|failed to get `).*$/m;
const NO_SUCH_CHECK =
  /^.*(Missing script: |No rule to make target|no makefile found|can't open file '|ERROR: file or directory not found|could not find `Cargo\.toml`|go\.mod file not found|does not contain main module|Could not read package\.json|: cannot open \S+: No such|error: unrecognized arguments).*$/im;

function mentions(text: string, name: string): boolean {
  const words = (value: string): string => ` ${value.toLowerCase().replace(/[^a-z0-9]+/g, ' ')} `;
  return words(text).includes(words(name));
}

async function isDeclared(name: string, snapshot: Snapshot): Promise<boolean> {
  for (const path of snapshot.files.keys()) {
    if (MANIFEST.test(path) && mentions(await readText(snapshot, path), name)) return true;
  }
  return false;
}

/** A module that is missing may be the bug, or the very thing that the model is asked to write. */
async function isOwnModule(name: string, { task, snapshot }: Project): Promise<boolean> {
  const stems = new Set([...snapshot.files.keys()].flatMap((path) => (path.endsWith('.py') ? path.split(/[/.]/) : [])));
  if (stems.has(name) || task.write.some((glob) => glob.split(/[/.]/).includes(name))) return true;
  if (POPULAR.test(name) || (await isDeclared(name, snapshot))) return false;
  const slip = nearest(name, stems);
  if (slip && [...slip].sort().join('') === [...name].sort().join('')) return true;
  const mayCreate = task.write.length === 0 || [`${name}.py`, `src/${name}.py`].some(matcher(task.write));
  return mayCreate && (mentions(task.objective, name) || stems.has(`test_${name}`) || stems.has(`${name}_test`));
}

async function missingDependency(text: string, project: Project): Promise<string | null> {
  const runner = /python[\d.]*: No module named (\w+)/.exec(text)?.[1];
  if (runner) return runner;
  for (const [, name = ''] of text.matchAll(/ModuleNotFoundError: No module named '(\w+)'/g)) {
    if (!(await isOwnModule(name, project))) return name;
  }
  for (const [, name = ''] of text.matchAll(/Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)[^'.]*'/g)) {
    const isFolder = [...project.snapshot.files.keys()].some((path) => path.startsWith(`${name}/`));
    const isTheTask = mentions(project.task.objective, name) && !(await isDeclared(name, project.snapshot));
    if (!isFolder && !isTheTask) return name;
  }
  const own = /^module (\S+)/m.exec(await readText(project.snapshot, 'go.mod'))?.[1];
  const imports = Array.from(text.matchAll(/no required module provides package ([^\s;]+)/g), ([, name = '']) => name);
  return imports.find((name) => !name.startsWith(`${own}/`)) ?? null;
}

/** A program that the check itself starts. One that only the code under test asks for may be the bug. */
function missingProgram({ result }: CheckRun, { task, reach }: Project): string | null {
  const found = result.output.matchAll(/([\w.+-]+): (?:(?:command )?not found|No such file or directory)$/gim);
  const names = Array.from(found, ([, name = '']) => name);
  const isStarted = (name: string): boolean => reach.commands.some(([program]) => program === name);
  if (result.exit_code === 127 && names.length === 0) return result.argv[0] ?? null;
  return names.find((name) => isStarted(name) && !mentions(task.objective, name)) ?? null;
}

function endingFault({ result }: CheckRun): Fault | null {
  const cause = `Before any change, ${describeEnding(result)}`;
  if (result.ending === 'exited') return null;
  if (result.ending === 'not-started') {
    const said = tidy(result.output, 2000).split('\n').at(-1);
    const message = `\`${formatCommand(result.argv)}\` could not start${said ? `: ${said}` : '.'}`;
    return new Fault('check-not-started', 'infrastructure', message, `Check its spelling. ${INSTALL}`);
  }
  if (result.ending === 'timed-out') {
    const remedy = 'Use a check that ends by itself, with no watch mode or prompt, or raise limits.check_seconds.';
    return new Fault('baseline-timed-out', 'infrastructure', cause, remedy);
  }
  return new Fault(`baseline-${result.ending}`, 'infrastructure', cause, 'Use a smaller check, such as one test file.');
}

async function failureFault(check: CheckRun, project: Project, counts: Relevance): Promise<Fault | null> {
  const command = `\`${formatCommand(check.result.argv)}\``;
  const failures = check.report?.tests.filter(isFailure).filter(counts) ?? [];
  const targeted = failures.filter((test) => project.task.targets.some((target) => isNamedBy(target, test)));
  const relevant = targeted.length > 0 ? targeted : failures;
  const hasRunTests = check.report?.tests.some(({ stage }) => stage === 'test');
  const text = [...relevant.map(({ message }) => message), hasRunTests ? '' : check.result.output].join('\n');
  const quote = (pattern: RegExp): string =>
    tidy(
      pattern
        .exec(text)?.[0]
        .trim()
        .replace(/^npm \S+ /, '') ?? '',
      200,
    );

  const program = !hasRunTests && missingProgram(check, project);
  if (program) {
    return new Fault('check-not-started', 'infrastructure', `${command} needs ${program}, which is missing.`, INSTALL);
  }
  if (!hasRunTests && NO_SUCH_CHECK.test(text)) {
    const cause = `${command} could not start: ${quote(NO_SUCH_CHECK)}`;
    return new Fault('check-not-started', 'task', cause, 'Give a check that runs in this repository.');
  }
  const leftOut = await missingCredential(text, project.snapshot);
  if (leftOut) {
    const cause = `${command} needs ${leftOut}, which is taken for a secret and stays out unless git tracks it.`;
    const remedy = 'If it holds only test values, `git add` it: the checks can then read it, and a model still cannot.';
    return new Fault('missing-secret', 'task', cause, remedy);
  }
  const dependency = await missingDependency(text, project);
  if (dependency) {
    const remedy = `${INSTALL} If the model is to write it, name its file in \`write\`.`;
    return new Fault(
      'missing-dependency',
      'infrastructure',
      `${command} needs ${dependency}, which is missing.`,
      remedy,
    );
  }
  const generated =
    !project.reach.commands.flat().some((word) => BUILDS.test(word)) &&
    (await missingGenerated(text, project.snapshot));
  if (generated) {
    const remedy =
      'In .understudy.toml, name the command that makes it under `build`, or the file under `include_ignored`.';
    return new Fault('missing-generated', 'task', `${command} needs ${generated}, which git ignores.`, remedy);
  }
  if (!OFFLINE.test(text)) return null;
  const cause = `${command} needs the network, which checks do not have: ${quote(OFFLINE)}`;
  return new Fault('needs-network', 'infrastructure', cause, 'Install what it fetches first, or use an offline check.');
}

/**
 * Throws when no change to the code could make these checks pass. Once some test has passed, only the failures that the
 * task is about can stop it.
 */
export async function assertEnvironment(
  baseline: Observation,
  project: Project,
  isRelevant: Relevance = () => true,
): Promise<void> {
  const counts = testsOf(baseline.checks).some(isPass) ? isRelevant : () => true;
  for (const check of baseline.checks.filter((run) => !hasPassed(run))) {
    const fault = endingFault(check) ?? (await failureFault(check, project, counts));
    if (fault) throw fault;
  }
}
