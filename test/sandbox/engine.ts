import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Home } from '../../main/platform/home.ts';
import { HOME_LABEL, newLabels } from '../../main/sandbox/docker/engine.ts';
import { testDocker } from '../support/docker.ts';

/** The lines that the docker command prints, from the test engine. */
export async function docker(...args: string[]) {
  const { stdout } = await promisify(execFile)('docker', ['--host', (await testDocker()).host, ...args]);
  return stdout.split('\n').filter(Boolean);
}

/** A filter for what one home made. */
export function labelOf(home: Home) {
  return `label=${HOME_LABEL}=${newLabels(join(home.dir, 'sandbox'))[HOME_LABEL]}`;
}

export async function removeVolumes(home: Home) {
  const volumes = await docker('volume', 'ls', '--quiet', '--filter', labelOf(home));
  if (volumes.length > 0) await docker('volume', 'rm', ...volumes);
}
