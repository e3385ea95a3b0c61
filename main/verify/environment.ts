// Tells a baseline that fails because of the code from one that fails because of where it runs.
import { posix } from 'node:path';
import { Fault } from '../../shared/fault.ts';
import { formatCommand } from '../../shared/format.ts';
import type { FrozenTask } from '../../shared/task.ts';
import { matcher } from '../platform/globs.ts';
import { nearest } from '../platform/nearest.ts';
import type { Snapshot } from '../platform/tree.ts';
import { missingGenerated } from './generated.ts';
import { missingIgnored, missingSubmodule } from './left-out.ts';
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
import { missingService } from './services.ts';

interface Project {
  task: Pick<FrozenTask, 'objective' | 'write' | 'targets'>;
  snapshot: Snapshot;
  reach: Reach;
}

type Relevance = (test: TestResult) => boolean;

const INSTALL = 'Install it where the checks run, or name an image that has it in .understudy.toml.';
const CHMOD = 'Make it executable with `chmod +x`.';
const MANIFEST = /(^|\/)(requirements[^/]*\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|package\.json)$/;
const POPULAR = /^(numpy|pandas|scipy|requests|httpx|yaml|django|flask|fastapi|pydantic|sqlalchemy|torch|pytest)$/;
/** Where the checks run a build, a file that it fails to make may be the bug. */
const BUILDS = /^tsc$|build|generate/;
const OFFLINE =
  /^.*(Temporary failure in name resolution|Network is unreachable|EAI_AGAIN|ENOTFOUND|ENOTCACHED|module lookup disabled|missing go\.sum entry|no matching package named|failed to download|failed to get `).*$/m;
const NO_SUCH_CHECK =
  /^.*(Missing script: |No rule to make target|no makefile found|can't open file '|ERROR: file or directory not found|could not find `Cargo\.toml`|go\.mod file not found|does not contain main module|Could not read package\.json|: cannot open \S+: No such|error: unrecognized arguments).*$/im;
const FOREIGN =
  /^.*(Exec format error|cannot execute binary file|Bad CPU type|wrong ELF class|invalid ELF header|incompatible architecture|GLIBC\w*_[\d.]+' not found|error while loading shared libraries|installed esbuild for another platform).*$/im;
const NO_GIT = /fatal: not a git repository|InvalidGitRepositoryError|setuptools-scm was unable to detect version/i;

// A task that is about the very thing which went wrong may well be to cope with it.
const ABOUT_PERMISSIONS = /permission|executable|chmod/i;
const ABOUT_PLATFORMS = /architecture|shebang|exec format|\b(ELF|arm64|aarch64|x86|amd64|glibc|rpath|shared librar)/i;
const ABOUT_ABSENCE =
  /ENOENT|FileNotFound|no such file|(fresh|clean) (clone|checkout)|(file|folder|directory)\b.{0,20}\b(missing|absent|not exist|n't exist)|missing \S* ?(file|folder|directory)/i;
const ABOUT_CONNECTING =
  /refused|unreachable|unavailable|is down|offline|fall(s|ing)? ?back|reconnect|\b(mock|stub|fake|lazy|lazily|listens?|port|connects?|connecting)\b/i;
const ABOUT_GIT =
  /\bgit (repo|checkout|folder|director)|\.git\b|(outside|without) (of )?(an? |the )?(git|repo)|\b(cwd|working directory)\b/i;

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
    const remedy = /Permission denied/.test(result.output) ? CHMOD : `Check its spelling. ${INSTALL}`;
    return new Fault('check-not-started', 'infrastructure', message, remedy);
  }
  if (result.ending === 'timed-out') {
    const remedy = 'Use a check that ends by itself, with no watch mode or prompt, or raise limits.check_seconds.';
    return new Fault('baseline-timed-out', 'infrastructure', cause, remedy);
  }
  return new Fault(`baseline-${result.ending}`, 'infrastructure', cause, 'Use a smaller check, such as one test file.');
}

/** What a red check said of the failures that count. */
interface Failure {
  check: CheckRun;
  /** The check, quoted for a message. */
  command: string;
  tests: TestResult[];
  hasRunTests: boolean;
  text: string;
}

type Cause = (failure: Failure, project: Project) => Fault | null | Promise<Fault | null>;

function quote(text: string, pattern: RegExp): string {
  const line = pattern.exec(text)?.[0].trim() ?? '';
  return tidy(line.replace(/^npm \S+ /, ''), 200);
}

function runsBuild({ reach }: Project): boolean {
  return reach.commands.flat().some((word) => BUILDS.test(word));
}

const noProgram: Cause = ({ check, command, hasRunTests }, project) => {
  const program = !hasRunTests && missingProgram(check, project);
  if (!program) return null;
  return new Fault('check-not-started', 'infrastructure', `${command} needs ${program}, which is missing.`, INSTALL);
};

/** Only what the check itself starts: a file that the code under test cannot run may be the bug. */
const notExecutable: Cause = ({ command, hasRunTests, text }, { task, reach }) => {
  const denied = Array.from(text.matchAll(/([\w./+-]+): Permission denied$/gm), ([, name = '']) => name);
  const program = denied.find((name) => reach.commands.some(([started]) => started === posix.basename(name)));
  if (hasRunTests || !program || ABOUT_PERMISSIONS.test(task.objective)) return null;
  const cause = `${command} may not run ${program}.`;
  return new Fault('check-not-started', 'infrastructure', cause, CHMOD);
};

const foreignProgram: Cause = ({ command, text }, { task }) => {
  if (!FOREIGN.test(text) || ABOUT_PLATFORMS.test(task.objective)) return null;
  const cause = `${command} needs a program that cannot run in the sandbox: ${quote(text, FOREIGN)}`;
  const remedy = 'Install or build it for the system on which the checks run, or name an image that has it.';
  return new Fault('check-not-started', 'infrastructure', cause, remedy);
};

const noSuchCheck: Cause = ({ command, hasRunTests, text }) => {
  if (hasRunTests || !NO_SUCH_CHECK.test(text)) return null;
  const cause = `${command} could not start: ${quote(text, NO_SUCH_CHECK)}`;
  return new Fault('check-not-started', 'task', cause, 'Give a check that runs in this repository.');
};

const noSubmodule: Cause = async ({ command, text }, { task, snapshot }) => {
  const path = !mentions(task.objective, 'submodule') && (await missingSubmodule(text, snapshot));
  if (!path) return null;
  const cause = `${command} needs the submodule ${path}, which has not been fetched.`;
  return new Fault('missing-submodule', 'task', cause, 'Run `git submodule update --init --recursive`.');
};

const noSecret: Cause = async ({ command, text }, { snapshot }) => {
  const path = await missingCredential(text, snapshot);
  if (!path) return null;
  const cause = `${command} needs ${path}, which is taken for a secret and stays out unless git tracks it.`;
  const remedy = 'If it holds only test values, `git add` it: the checks can then read it, and a model still cannot.';
  return new Fault('missing-secret', 'task', cause, remedy);
};

const noDependency: Cause = async ({ command, text }, project) => {
  const name = await missingDependency(text, project);
  if (!name) return null;
  const remedy = `${INSTALL} If the model is to write it, name its file in \`write\`.`;
  return new Fault('missing-dependency', 'infrastructure', `${command} needs ${name}, which is missing.`, remedy);
};

const noGeneratedCode: Cause = async ({ command, text }, project) => {
  const path = !runsBuild(project) && (await missingGenerated(text, project.snapshot));
  if (!path) return null;
  const remedy =
    'In .understudy.toml, name the command that makes it under `build`, or the file under `include_ignored`.';
  return new Fault('missing-generated', 'task', `${command} needs ${path}, which git ignores.`, remedy);
};

const noIgnoredFile: Cause = async ({ command, text, tests }, project) => {
  const files = tests.flatMap(({ file }) => file ?? []);
  const path = !runsBuild(project) && (await missingIgnored(text, files, project.snapshot));
  const { objective } = project.task;
  if (!path || mentions(objective, posix.basename(path)) || ABOUT_ABSENCE.test(objective)) return null;
  const cause = `${command} needs ${path}, which is in your folder but stays out of the sandbox because git ignores it.`;
  const remedy = 'In .understudy.toml, name it under `include_ignored`, or the command that makes it under `build`.';
  return new Fault('missing-ignored', 'task', cause, remedy);
};

const noService: Cause = ({ command, text, tests }, { task }) => {
  const found =
    tests.length > 0 ? tests.map(({ message, hung }) => missingService(message, hung)) : [missingService(text)];
  const service = found.find(Boolean);
  if (!service || ABOUT_CONNECTING.test(task.objective)) return null;
  const cause = `${command} needs ${service}, and checks cannot reach any server outside their sandbox.`;
  const remedy = 'Use a check that leaves those tests out, or a script that starts the server and then runs them.';
  return new Fault('needs-service', 'infrastructure', cause, remedy);
};

const noGitFolder: Cause = ({ command, text }, { task }) => {
  if (!NO_GIT.test(text) || ABOUT_GIT.test(task.objective)) return null;
  const cause = `${command} needs git's own folder, which stays out of the sandbox.`;
  const remedy =
    'Use a check that does not ask git. If any repository will do, add `git init` to `build` in .understudy.toml.';
  return new Fault('needs-git', 'infrastructure', cause, remedy);
};

const noNetwork: Cause = ({ command, text }) => {
  if (!OFFLINE.test(text)) return null;
  const cause = `${command} needs the network, which checks do not have: ${quote(text, OFFLINE)}`;
  return new Fault('needs-network', 'infrastructure', cause, 'Install what it fetches first, or use an offline check.');
};

/** One that explains another stands before it, as a submodule explains a missing module. */
const CAUSES = [
  noSubmodule,
  noProgram,
  notExecutable,
  foreignProgram,
  noSuchCheck,
  noSecret,
  noDependency,
  noGeneratedCode,
  noIgnoredFile,
  noService,
  noGitFolder,
  noNetwork,
];

async function failureFault(check: CheckRun, project: Project, counts: Relevance): Promise<Fault | null> {
  const all = check.report?.tests.filter(isFailure) ?? [];
  const failures = all.filter(counts);
  if (all.length > 0 && failures.length === 0) return null;
  const targeted = failures.filter((test) => project.task.targets.some((target) => isNamedBy(target, test)));
  const tests = targeted.length > 0 ? targeted : failures;
  const hasRunTests = check.report?.tests.some(({ stage }) => stage === 'test') ?? false;
  const text = [...tests.map(({ message }) => message), hasRunTests ? '' : check.result.output].join('\n');
  const failure = { check, command: `\`${formatCommand(check.result.argv)}\``, tests, hasRunTests, text };
  for (const cause of CAUSES) {
    const fault = await cause(failure, project);
    if (fault) return fault;
  }
  return null;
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
