import { say, succeeds, which } from '../../bin/runtime/programs.js';
import { ensurePrograms } from './system.ts';

export function ensureBubblewrap(): Promise<void> {
  return ensurePrograms('The sandbox', { bwrap: 'bubblewrap' });
}

/** On Linux without Docker, offers bubblewrap. A refusal stops nothing: Understudy itself says what is missing. */
export async function ensureSandbox(): Promise<void> {
  if (process.platform !== 'linux' || which('bwrap') || (await succeeds('docker', ['version']))) return;
  await ensureBubblewrap().catch((error: Error) => say(error.message));
}
