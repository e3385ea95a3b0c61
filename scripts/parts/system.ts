import { createInterface } from 'node:readline/promises';
import { withLock } from '../../bin/runtime/cache.js';
import { run, SetupError, say, succeeds, which } from '../../bin/runtime/programs.js';

export const isRoot = process.getuid?.() === 0;

/** Asks when there is a terminal to ask on. With none, as in CI, running the command was the consent. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [Y/n] `).finally(() => terminal.close());
  return /^(y|yes|)$/i.test(answer.trim());
}

/** Installs the Debian packages of those programs that are not on PATH. */
export async function ensurePrograms(purpose: string, packageByProgram: Record<string, string>): Promise<void> {
  const missing = Object.entries(packageByProgram).filter(([program]) => !which(program));
  if (missing.length > 0) await installPackages(purpose, [...new Set(missing.map(([, name]) => name))]);
}

/** Installs packages with apt. On other systems it names them and leaves the installing to the user. */
export async function installPackages(purpose: string, packages: string[]): Promise<void> {
  const needed = `${purpose} needs ${packages.join(', ')}.`;
  const byHand = new SetupError(`${needed} Install that with your package manager, then run this again.`);
  if (!which('apt-get') || !(await confirm(`${needed} Install with apt-get?`))) throw byHand;
  if (!isRoot && !process.stdin.isTTY && !(await succeeds('sudo', ['-n', 'true']))) throw byHand;

  say(`Installing ${packages.join(', ')}…`);
  await withLock('apt', async () => {
    await aptGet('update');
    await aptGet('install', '--yes', '--no-install-recommends', ...packages);
  });
}

function aptGet(...args: string[]): Promise<string> {
  const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-o', 'DPkg::Lock::Timeout=120', ...args];
  return isRoot ? run('env', command) : run('sudo', ['env', ...command]);
}
