import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { emptyFolder } from './cache.js';
import { condaInstall } from './conda.js';
import { download, get } from './download.js';
import { executable, firstRoute, nodeIn, npm, run, SetupError } from './programs.js';

const isWindows = process.platform === 'win32';
const platform = isWindows ? 'win' : process.platform;

/**
 * Installs the latest release of a major version in `folder`.
 * @param {number} major
 * @param {string} folder
 */
export function fetchNode(major, folder) {
  /** @param {() => Promise<unknown>} install */
  const route = (install) => async () => {
    await emptyFolder(folder);
    await install();
    await run(nodeIn(folder), ['--version']);
  };
  return firstRoute(
    `Node ${major}`,
    {
      'its own releases': route(() => fromReleases(major, folder)),
      'conda-forge': route(() => condaInstall(folder, `nodejs=${major}`)),
      npm: route(() => fromNpm(major, folder)),
    },
    'Install it from https://nodejs.org and run this again.',
  );
}

/**
 * @param {number} major
 * @param {string} folder
 */
async function fromReleases(major, folder) {
  const release = `${process.env.NODEJS_ORG_MIRROR || 'https://nodejs.org/dist'}/latest-v${major}.x`;
  const ending = isWindows ? `win-${process.arch}/node.exe` : `-${platform}-${process.arch}.tar.gz`;
  const checksums = (await (await get(`${release}/SHASUMS256.txt`)).text()).split('\n');
  const [sha256, name] = checksums.find((line) => line.endsWith(ending))?.split(/\s+/) ?? [];
  if (!name) throw new SetupError(`There is no release for ${platform}-${process.arch}.`);
  if (isWindows) return download(`${release}/${name}`, nodeIn(folder), sha256);

  const archive = join(folder, 'node.tar.gz');
  await download(`${release}/${name}`, archive, sha256);
  await run('tar', ['-xzf', archive, '-C', folder, '--strip-components=1']);
  await rm(archive);
}

/**
 * npm's `node` package is only an install script that fetches one of these.
 * @param {number} major
 * @param {string} folder
 */
async function fromNpm(major, folder) {
  const isAppleSilicon = platform === 'darwin' && process.arch === 'arm64';
  const name = `${isAppleSilicon ? 'node-bin' : 'node'}-${platform}-${process.arch}`;
  await npm(['install', '--no-save', `${name}@${major}`], { cwd: folder });
  await mkdir(dirname(nodeIn(folder)), { recursive: true });
  await rename(join(folder, 'node_modules', name, 'bin', executable('node')), nodeIn(folder));
}
