import { run } from '../platform/run.ts';

const MARK = '__UNDERSTUDY_PATH__';
const PATIENCE_MS = 5000;

/**
 * The PATH that the user's terminal has. A program started from the desktop misses what their dotfiles add, such as
 * Homebrew, nvm and pyenv. If the shell gives no answer, this is the PATH that the dock was started with.
 */
export async function loginPath(env: NodeJS.ProcessEnv = process.env): Promise<string> {
  const inherited = env.PATH ?? '';
  const isFromTerminal = env.TERM !== undefined && !['dumb', 'linux'].includes(env.TERM);
  if (process.platform === 'win32' || isFromTerminal || !env.SHELL) return inherited;
  // Dotfiles may print anything, and `printenv` reads the same in every shell.
  const script = `echo ${MARK}; /usr/bin/printenv PATH`;
  const asked = run(env.SHELL, ['-i', '-l', '-c', script], { env, signal: AbortSignal.timeout(PATIENCE_MS) });
  return (await asked).stdout.toString().match(`${MARK}\n(.+)`)?.[1] ?? inherited;
}
