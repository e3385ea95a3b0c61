import { delimiter, join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { run, say } from '../../bin/runtime/programs.js';
import { fromNpm } from './npm-program.ts';

const PYTHON = ['ruff==0.17.8', 'black==26.12.0'];

function pythonFormatters() {
  return cached(PYTHON.join('-').replaceAll('==', '-'), async (folder) => {
    say('Getting ruff and black from PyPI…');
    await run('python3', ['-m', 'venv', folder]);
    await run(join(folder, 'bin/python'), ['-m', 'pip', 'install', '--quiet', ...PYTHON]);
  });
}

/** The host's PATH, followed by the folders that hold the real ruff, black and prettier. */
export async function formattersPath() {
  const [python, modules] = await Promise.all([pythonFormatters(), fromNpm('prettier', '3.10.3')]);
  return [process.env.PATH, join(python, 'bin'), join(modules, '.bin')].join(delimiter);
}
