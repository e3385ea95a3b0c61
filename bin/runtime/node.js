import { existsSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cached, cachePath, isCached } from './cache.js';
import { executable, nodeIn, pathFolders, run, say } from './programs.js';
import { isSupported } from './version.js';

const FETCHED_MAJOR = 24;

/** Kept beside the package and not in the home folder, so that it holds whatever environment a client starts us in. */
const REMEMBERED = fileURLToPath(new URL('../../.node-path', import.meta.url));

/**
 * The path of a Node that Understudy runs on: this one, one that is already on the machine, or a fetched one.
 * @returns {Promise<string>}
 */
export async function supportedNode() {
  if (isSupported(process.version)) return process.execPath;
  const remembered = await readFile(REMEMBERED, 'utf8').catch(() => '');
  if (remembered && (await serves(remembered))) return remembered;

  const node = (await installedNode()) ?? (await fetchedNode());
  // A read-only installation only loses the shortcut.
  await writeFile(REMEMBERED, node).catch(() => {});
  return node;
}

/**
 * Asks the program itself, so that a replaced or broken runtime is never handed over to.
 * @param {string} node
 */
async function serves(node) {
  return existsSync(node) && run(node, ['--version']).then(isSupported, () => false);
}

async function installedNode() {
  const onPath = pathFolders().map((folder) => join(folder, executable('node')));
  const fetched = isCached('node') ? [nodeIn(cachePath('node'))] : [];
  for (const node of [...fetched, ...onPath, ...(await managedNodes())]) {
    if (await serves(node)) return node;
  }
  return undefined;
}

/** The installations of nvm, fnm and Volta, each manager's newest first. */
async function managedNodes() {
  const { NVM_DIR, NVM_HOME, FNM_DIR, VOLTA_HOME } = process.env;
  const home = homedir();
  const fnmHomes = FNM_DIR
    ? [FNM_DIR]
    : ['.local/share/fnm', '.fnm', 'Library/Application Support/fnm', 'AppData/Roaming/fnm'].map((at) =>
        join(home, at),
      );
  const shelves = [
    { folder: NVM_HOME || join(NVM_DIR || join(home, '.nvm'), 'versions/node'), inside: '' },
    ...fnmHomes.map((fnm) => ({ folder: join(fnm, 'node-versions'), inside: 'installation' })),
    { folder: join(VOLTA_HOME || join(home, '.volta'), 'tools/image/node'), inside: '' },
  ];
  const found = shelves.map(async ({ folder, inside }) => {
    const versions = (await readdir(folder).catch(() => [])).filter(isSupported);
    versions.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    return versions.map((version) => nodeIn(join(folder, version, inside)));
  });
  return (await Promise.all(found)).flat();
}

async function fetchedNode() {
  say(`Understudy needs a newer Node than ${process.version}, and will keep Node ${FETCHED_MAJOR} in ${cachePath()}.`);
  const { fetchNode } = await import('./fetch-node.js');
  if (isCached('node') && !(await serves(nodeIn(cachePath('node')))))
    await rm(cachePath('node'), { recursive: true, force: true });
  return nodeIn(await cached('node', (folder) => fetchNode(FETCHED_MAJOR, folder)));
}
