// Pinned packages, kept in the development cache. Each function gives the folder that holds them.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { condaInstall } from '../../bin/runtime/conda.js';
import { npm, run, say } from '../../bin/runtime/programs.js';
import { ownOrConda } from '../../scripts/parts/conda-program.ts';

export async function fromNpm(name: string, version: string): Promise<string> {
  const folder = await cached(`${name.split('/').at(-1)}-${version}`, async (cwd) => {
    say(`Getting ${name} ${version} from npm…`);
    await writeFile(join(cwd, 'package.json'), '{}');
    await npm(['install', `${name}@${version}`], { cwd });
  });
  return join(folder, 'node_modules');
}

export async function fromPyPI(name: string, version: string): Promise<string> {
  const folder = await cached(`${name}-${version}`, async (folder) => {
    say(`Getting ${name} ${version} from PyPI…`);
    const uv = await ownOrConda('uv', 'uv', 'Install uv.');
    const python = await cached('python-3.12', (folder) => condaInstall(folder, 'python=3.12'));
    await run(uv, ['venv', '--python', join(python, 'bin/python'), folder]);
    // Compiled now, so that no timed run pays for it.
    await run(uv, ['pip', 'install', '--compile-bytecode', '--python', folder, `${name}==${version}`]);
  });
  return join(folder, 'bin');
}
