import { join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { condaInstall } from '../../bin/runtime/conda.js';
import { executable, firstRoute, which } from '../../bin/runtime/programs.js';

/** The user's own copy of a program, else conda-forge's, kept in the cache. */
export async function ownOrConda(program: string, spec: string, remedy: string): Promise<string> {
  const own = which(program);
  if (own) return own;
  const folder = await cached(program, (folder) =>
    firstRoute(program, { 'conda-forge': () => condaInstall(folder, spec) }, remedy),
  );
  return join(folder, process.platform === 'win32' ? 'Library' : '', 'bin', executable(program));
}
