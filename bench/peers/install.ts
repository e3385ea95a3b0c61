import { join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { condaInstall } from '../../bin/runtime/conda.js';
import { run, say } from '../../bin/runtime/programs.js';
import { ownOrConda } from '../../scripts/parts/conda-program.ts';

/** Installs one pinned package into the cache, and returns its environment and the Python behind that. */
export async function fromPyPI(name: string, version: string): Promise<[environment: string, python: string]> {
  const python = await cached('python-3.12', (folder) => condaInstall(folder, 'python=3.12'));
  const folder = await cached(`${name}-${version}`, async (folder) => {
    say(`Getting ${name} ${version} from PyPI…`);
    const uv = await ownOrConda('uv', 'uv', 'Install uv.');
    await run(uv, ['venv', '--python', join(python, 'bin/python'), folder]);
    // Compiled now, so that no timed run pays for it.
    await run(uv, ['pip', 'install', '--compile-bytecode', '--python', folder, `${name}==${version}`]);
  });
  return [folder, python];
}
