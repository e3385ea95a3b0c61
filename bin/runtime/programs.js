import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/** A problem that the user can put right: shown as its message alone, with no stack. */
export class SetupError extends Error {}

/**
 * Progress goes to standard error, because standard output may be carrying JSON or MCP messages.
 * @param {string} message
 */
export function say(message) {
  process.stderr.write(`${message}\n`);
}

/**
 * The full path of a program on PATH.
 * @param {string} name
 * @returns {string | undefined}
 */
export function which(name) {
  return pathFolders()
    .map((folder) => join(folder, executable(name)))
    .find((path) => existsSync(path));
}

/** Relative entries are left out: they would let the current repository supply a program. */
export function pathFolders() {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

/** @param {string} name */
export function executable(name) {
  return process.platform === 'win32' ? `${name}.exe` : name;
}

/** @param {string} installation */
export function nodeIn(installation) {
  return process.platform === 'win32' ? join(installation, 'node.exe') : join(installation, 'bin', 'node');
}

/**
 * Runs a program to its end and returns its standard output. A failure carries the last lines that it printed.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions & { input?: string }} [options]
 * @returns {Promise<string>}
 */
export async function run(program, args, { input, ...options } = {}) {
  const child = spawn(program, args, { stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'], ...options });
  let output = '';
  let errors = '';
  child.stdout?.setEncoding('utf8').on('data', (text) => (output += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (errors += text));
  child.stdin?.on('error', () => {}).end(input);
  const [status, signal] = await once(child, 'close');
  if (status === 0) return output.trim();
  const lastLines = (errors || output).trim().split('\n').slice(-12).join('\n');
  throw new SetupError(`\`${[program, ...args].join(' ')}\` ended with ${signal ?? status}.\n${lastLines}`.trim());
}

/**
 * Runs npm. On Windows it is a batch file, which needs a shell, so paths go in `options.cwd` and never in `args`.
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
export function npm(args, options) {
  // During `npm install --global` the setting is inherited, and would send these packages to the global folder.
  const local = [
    ...args,
    '--global=false',
    '--location=project',
    '--prefix=.',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  return process.platform === 'win32'
    ? run(`npm ${local.join(' ')}`, [], { ...options, shell: true })
    : run('npm', local, options);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<boolean>}
 */
export function succeeds(program, args, options) {
  return run(program, args, options).then(
    () => true,
    () => false,
  );
}

/**
 * Tries each way of getting something in turn, saying so whenever it moves on.
 * @template T
 * @param {string} what
 * @param {Record<string, () => Promise<T>>} routes keyed by where they get it from
 * @param {string} remedy what to do when every route fails
 * @returns {Promise<T>}
 */
export async function firstRoute(what, routes, remedy) {
  for (const [source, route] of Object.entries(routes)) {
    say(`Getting ${what} from ${source}…`);
    try {
      return await route();
    } catch (error) {
      say(`  That did not work: ${/** @type {Error} */ (error).message.replaceAll('\n', '\n  ')}`);
    }
  }
  throw new SetupError(`Could not get ${what}. ${remedy}`);
}
