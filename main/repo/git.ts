import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Fault } from '../../shared/fault.ts';
import { type Ran, run } from '../platform/run.ts';
import { fs, statOf } from './disk.ts';

// Only commands that read are ever run, and none of them compares the user's files: so no hook or filter has a cause to run.

/** Variables that say where the user's settings are. Any other could point git at another repository or index. */
const INHERITED = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|CEILING_DIRECTORIES|EXEC_PATH)$/;

export function gitEnvironment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_') || INHERITED.test(name));
  // No protocol is allowed, or a partial clone would fetch what it lacks into the user's repository.
  const ours = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' };
  return { ...Object.fromEntries(kept), ...ours };
}

export function gitArguments(dir: string, args: string[]): string[] {
  // Empty, not "false", which git before 2.36 would take for the name of a program.
  return ['-C', dir, '-c', 'core.fsmonitor=', ...args];
}

export function gitFault(dir: string, stderr: string): Fault {
  if (/^spawn git/.test(stderr)) return new Fault('no-git', 'user', 'git is not installed.', 'Install git and retry.');
  if (/dubious ownership/.test(stderr)) {
    const remedy = `If you trust it, run: git config --global --add safe.directory ${/at '(.*)'/.exec(stderr)?.[1] ?? dir}`;
    return new Fault('no-repository', 'user', `git will not read ${dir}, which another user owns.`, remedy);
  }
  if (/not a git repository|cannot change to|must be run in a work tree/.test(stderr)) {
    const remedy = 'Run `git init` there, or name a repository with --repo.';
    return new Fault('no-repository', 'user', `${dir} is not in the working tree of a git repository.`, remedy);
  }
  if (/promisor remote/.test(stderr)) {
    const cause = `${dir} is a partial clone that lacks files which the task needs.`;
    return new Fault('partial-clone', 'task', cause, 'Check them out once, so that git fetches them.');
  }
  const said = stderr.trim().split('\n').at(-1);
  return new Fault('git-failed', 'user', `git cannot read ${dir} (${said}).`, 'See that `git status` works there.');
}

interface GitOptions {
  accepted?: number[];
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** Throws a `Fault` for any exit status that is not `accepted`. */
export async function git(dir: string, args: string[], { accepted = [0], env, input }: GitOptions = {}): Promise<Ran> {
  const ran = await run('git', gitArguments(dir, args), { env: { ...gitEnvironment(), ...env }, input });
  if (ran.code === null || !accepted.includes(ran.code)) throw gitFault(dir, ran.stderr);
  return ran;
}

export async function gitLine(dir: string, args: string[], accepted?: number[]): Promise<string> {
  return (await git(dir, args, { accepted })).stdout.toString().replace(/\n$/, '');
}

/** Where git keeps one of its own files. Only a linked worktree or a submodule keeps them elsewhere than in `.git`. */
async function gitPath(dir: string, name: string): Promise<string> {
  if (statOf(join(dir, '.git', 'objects'))) return join(dir, '.git', name);
  return resolve(dir, await gitLine(dir, ['rev-parse', '--git-path', name]));
}

/** What a command that was given `-z` printed. */
export function recordsOf({ stdout }: Ran): string[] {
  const records = stdout.toString().split('\0');
  records.pop();
  return records;
}

/** Merely reading a sparse index makes git write trees, so it is given somewhere else to put them. */
export async function lsFiles(dir: string, options: string[]): Promise<string[]> {
  const args = ['--literal-pathspecs', 'ls-files', '-z', ...options];
  if (!statOf(await gitPath(dir, 'info/sparse-checkout'))) return recordsOf(await git(dir, args));
  // Quoted, since a path may hold the character that separates a list of them.
  const theirs = JSON.stringify(await gitPath(dir, 'objects'));
  const scratch = fs.mkdtempSync(join(tmpdir(), 'understudy-git-'));
  const env = { GIT_OBJECT_DIRECTORY: scratch, GIT_ALTERNATE_OBJECT_DIRECTORIES: theirs };
  return recordsOf(await git(dir, args, { env }).finally(() => fs.rmSync(scratch, { recursive: true })));
}

export async function findRoot(dir: string): Promise<string> {
  return fs.realpathSync.native(await gitLine(resolve(dir), ['rev-parse', '--show-toplevel']));
}
