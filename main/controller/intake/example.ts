import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Results } from '../../../shared/api.ts';
import { Fault } from '../../../shared/fault.ts';
import type { Home } from '../../platform/home.ts';
import { installedPath } from '../../platform/install.ts';
import { run } from '../../platform/run.ts';

/** A new folder each time, so that an earlier copy with an applied patch is never overwritten. */
export async function makeExample(home: Home): Promise<Results['example']> {
  await mkdir(join(home.dir, 'examples'), { recursive: true });
  const repo = join(await mkdtemp(join(home.dir, 'examples', 'try-')), 'clock');
  await mkdir(repo);
  for (const name of ['clock.py', 'test_clock.py']) {
    await writeFile(join(repo, name), await readFile(installedPath('resources', 'example', name)));
  }
  const { code, stderr } = await run('git', ['init', '--quiet', '--template=', repo], {
    env: { PATH: process.env.PATH },
  });
  if (code !== 0)
    throw new Fault('no-git', 'infrastructure', `git cannot run (${stderr.trim()}).`, 'Install git and try again.');
  return { repo, task: { objective: 'Timestamps without an offset are UTC', checks: ['python3 -m unittest -q'] } };
}
