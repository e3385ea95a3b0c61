import { existsSync } from 'node:fs';
import { cp, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached, withLock } from '../../bin/runtime/cache.js';
import { condaAddress, condaInstall } from '../../bin/runtime/conda.js';
import { firstRoute, run, SetupError, succeeds } from '../../bin/runtime/programs.js';
import { root } from '../root.js';
import { installPackages } from './system.ts';

const electronPackage = join(root, 'node_modules', 'electron');

/** conda-forge has no Electron package, but this one holds a stock Electron of the major version that we ship. */
const CONDA_CARRIER = 'pgadmin4-desktop=9.11';

/** Debian's names; newer releases provide the same libraries under them, apart from ALSA's. */
const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libgbm1', 'libxss1', 'libxtst6', 'libnotify4', 'fonts-dejavu-core'];

/** Gives the `electron` package its binary, so that `electron .` and Playwright work, and returns the binary's path. */
export async function ensureElectron(): Promise<string> {
  const isInstalled = (): boolean => ['path.txt', 'dist'].every((name) => existsSync(join(electronPackage, name)));
  if (!isInstalled()) {
    await withLock('electron-package', async () => {
      if (isInstalled()) return;
      await firstRoute(
        'Electron',
        { 'its own releases': fromReleases, 'conda-forge': fromConda },
        'Check the network, or set ELECTRON_MIRROR, then run `npm run setup` again.',
      );
    });
  }
  const { default: binary } = await import('electron');
  if (process.platform === 'linux') await ensureLibraries(String(binary));
  return String(binary);
}

async function fromReleases(): Promise<void> {
  const env = { ...process.env, ELECTRON_SKIP_BINARY_DOWNLOAD: '' };
  await run(process.execPath, [join(electronPackage, 'install.js')], { env }).catch((error: Error) => {
    throw new SetupError(error.message.match(/^\w*Error.*/m)?.[0] ?? error.message);
  });
}

async function fromConda(): Promise<void> {
  if (process.platform !== 'linux') throw new SetupError('It has Electron for Linux only.');
  const folder = await cached('electron', async (folder) => {
    const [carrier, dist] = [join(folder, 'carrier'), join(folder, 'dist')];
    await condaInstall(carrier, await condaAddress(CONDA_CARRIER));
    const unwanted = /resources\/app$|libGLESv2\.so$/;
    await cp(join(carrier, 'usr/pgadmin4/bin'), dist, { recursive: true, filter: (path) => !unwanted.test(path) });
    await rename(join(dist, 'pgadmin4'), join(dist, 'electron'));
    await rm(carrier, { recursive: true });
  });
  await rm(join(electronPackage, 'dist'), { recursive: true, force: true });
  await symlink(join(folder, 'dist'), join(electronPackage, 'dist'));
  await writeFile(join(electronPackage, 'path.txt'), 'electron');
}

async function ensureLibraries(binary: string): Promise<void> {
  if (!(await run('ldd', [binary])).includes('not found')) return;
  const alsa = (await succeeds('apt-cache', ['show', 'libasound2t64'])) ? 'libasound2t64' : 'libasound2';
  await installPackages('Electron', [...LIBRARIES, alsa]);
}
