import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { emptyFolder } from './cache.js';
import { condaInstall } from './conda.js';
import { download, get } from './download.js';
import { firstRoute, npm, run, SetupError } from './programs.js';
import { FETCHED_MAJOR } from './version.js';

const isWindows = process.platform === 'win32';
const platform = isWindows ? 'win' : process.platform;

/**
 * Installs Node in `folder`, with its program at `node`.
 * @param {string} folder
 * @param {string} node
 */
export function fetchNode(folder, node) {
  /** @param {() => Promise<unknown>} install */
  const route = (install) => async () => {
    await emptyFolder(folder);
    await install();
    await run(node, ['--version']);
  };
  return firstRoute(
    `Node ${FETCHED_MAJOR}`,
    {
      'its own releases': route(() => fromReleases(folder, node)),
      'conda-forge': route(() => condaInstall(folder, `nodejs=${FETCHED_MAJOR}`)),
      npm: route(() => fromNpm(folder, node)),
    },
    'Install it from https://nodejs.org and run this again.',
  );
}

/**
 * @param {string} folder
 * @param {string} node
 */
async function fromReleases(folder, node) {
  const release = `${process.env.NODEJS_ORG_MIRROR || 'https://nodejs.org/dist'}/latest-v${FETCHED_MAJOR}.x`;
  const ending = isWindows ? `win-${process.arch}/node.exe` : `-${platform}-${process.arch}.tar.gz`;
  const checksums = (await (await get(`${release}/SHASUMS256.txt`)).text()).split('\n');
  const [sha256, name] = checksums.find((line) => line.endsWith(ending))?.split(/\s+/) ?? [];
  if (!name) throw new SetupError(`There is no release for ${platform}-${process.arch}.`);
  if (isWindows) return download(`${release}/${name}`, node, sha256);

  const archive = join(folder, 'node.tar.gz');
  await download(`${release}/${name}`, archive, sha256);
  await run('tar', ['-xzf', archive, '-C', folder, '--strip-components=1']);
  await rm(archive);
}

/**
 * npm's `node` package is only an install script that fetches one of these.
 * @param {string} folder
 * @param {string} node
 */
async function fromNpm(folder, node) {
  const isAppleSilicon = platform === 'darwin' && process.arch === 'arm64';
  const name = `${isAppleSilicon ? 'node-bin' : 'node'}-${platform}-${process.arch}`;
  await npm(['install', '--no-save', `${name}@${FETCHED_MAJOR}`], { cwd: folder });
  await mkdir(dirname(node), { recursive: true });
  await rename(join(folder, 'node_modules', name, 'bin', isWindows ? 'node.exe' : 'node'), node);
}
