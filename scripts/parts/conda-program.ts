import { chmod } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { condaInstall } from '../../bin/runtime/conda.js';
import { download, get } from '../../bin/runtime/download.js';
import { executable, firstRoute, SetupError, which } from '../../bin/runtime/programs.js';

const MICROMAMBA_RELEASE = 'https://github.com/mamba-org/micromamba-releases/releases/latest/download';
const CONDA_PLATFORMS: Record<string, string> = {
  'linux-x64': 'linux-64',
  'linux-arm64': 'linux-aarch64',
  'darwin-x64': 'osx-64',
  'darwin-arm64': 'osx-arm64',
  'win32-x64': 'win-64',
};

/** The user's own copy of a program, else conda-forge's, kept in the cache. */
export async function ownOrConda(program: string, spec: string, remedy: string): Promise<string> {
  const own = which(program);
  if (own) return own;
  const folder = await cached(program, (folder) =>
    firstRoute(program, { 'conda-forge': () => ensureMicromamba().then(() => condaInstall(folder, spec)) }, remedy),
  );
  return join(folder, process.platform === 'win32' ? 'Library' : '', 'bin', executable(program));
}

async function ensureMicromamba(): Promise<void> {
  if (which('micromamba')) return;
  const folder = await cached('micromamba', async (folder) => {
    const platform = CONDA_PLATFORMS[`${process.platform}-${process.arch}`];
    if (!platform) throw new SetupError('It has no packages for this platform.');
    const url = `${MICROMAMBA_RELEASE}/micromamba-${platform}`;
    const [sha256] = (await (await get(`${url}.sha256`)).text()).split(/\s/);
    const program = join(folder, executable('micromamba'));
    await download(url, program, sha256);
    await chmod(program, 0o755);
  });
  process.env.PATH += `${delimiter}${folder}`;
}
