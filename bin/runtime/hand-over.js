import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { SetupError, say } from './programs.js';

/** @type {NodeJS.Signals[]} */
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Lets another program take this process's place: it gets the streams and the signals, and this one ends as it does.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<never>}
 */
export async function handOver(program, args, options) {
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  const onTerminal = process.stdout.isTTY || process.stderr.isTTY;
  for (const signal of FORWARDED) {
    // A terminal sends Ctrl-C to the child too, which must not take one press for two.
    process.on(signal, () => (signal === 'SIGINT' && onTerminal) || child.kill(signal));
  }
  const [status, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'));
  if (status === null && FORWARDED.includes(signal)) process.removeAllListeners(signal).kill(process.pid, signal);
  return process.exit(status ?? 128 + constants.signals[signal]);
}

/**
 * Ends the process with an expected failure's message. Anything else is thrown on, with its stack.
 * @param {unknown} error
 * @returns {never}
 */
export function reportSetupError(error) {
  const isSystemError = error instanceof Error && 'syscall' in error;
  if (!(error instanceof SetupError || isSystemError)) throw error;
  say(error.message);
  return process.exit(1);
}
