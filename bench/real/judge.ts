// The independent check, which trusts nothing of an agent's but the files that it was asked to change.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { tempFolder, writeFiles } from '../../test/support/repo.ts';
import { PYTHON } from '../peers/programs.ts';
import type { Case, Files } from './cases.ts';
import { confined, installationOf } from './confine.ts';

const CHECK_MS = 15_000;

function runCheck({ check }: Case, files: Files): 'passed' | 'failed' | 'hung' {
  const folder = tempFolder();
  writeFiles(folder, files);
  const [program, ...args] = confined(check.split(' '), folder, { readable: [installationOf(PYTHON)] });
  // Broken code may fill the memory well within the time.
  const { status, signal } = spawnSync('prlimit', ['--as=4000000000', program, ...args], {
    env: { PATH: process.env.PATH, LANG: 'C.UTF-8' },
    stdio: 'ignore',
    timeout: CHECK_MS,
  });
  rmSync(folder, { recursive: true });
  return signal ? 'hung' : status === 0 ? 'passed' : 'failed';
}

/** Whether the original and held-out tests pass on those files of `work`. */
export function isVerified(task: Case, work: Files): boolean {
  const changed = Object.entries(work).filter(([path]) => task.write.includes(path));
  return runCheck(task, { ...task.files, ...Object.fromEntries(changed), ...task.heldOut }) === 'passed';
}

/** Why the case would prove nothing here, if so. */
export function flawOf(task: Case): string | null {
  const before = runCheck(task, { ...task.files, ...task.heldOut });
  if (before !== 'failed') return before === 'hung' ? 'its tests hang before the fix' : 'its tests pass before the fix';
  return isVerified(task, task.solution) ? null : 'its reference solution fails';
}
