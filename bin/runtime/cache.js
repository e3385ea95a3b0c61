import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const COMPLETE = '.complete';

/**
 * A path in the cache of fetched tools, which every checkout of one user shares.
 * @param {string[]} parts
 */
export function cachePath(...parts) {
  return join(process.env.UNDERSTUDY_TOOLS || join(userCache(), 'understudy-dev'), ...parts);
}

function userCache() {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/** @param {string} name */
export function isCached(name) {
  return existsSync(cachePath(name, COMPLETE));
}

/**
 * The cache's folder of that name, filled on first use. It is filled in place, because a conda environment cannot be
 * moved, and counts only once marked complete, so an interrupted attempt is begun again.
 * @param {string} name
 * @param {(folder: string) => Promise<unknown>} fill is given an empty folder
 * @returns {Promise<string>}
 */
export async function cached(name, fill) {
  const folder = cachePath(name);
  if (isCached(name)) return folder;
  return withLock(name, async () => {
    if (isCached(name)) return folder;
    await emptyFolder(folder);
    await fill(folder);
    await writeFile(join(folder, COMPLETE), '');
    return folder;
  });
}

/** @param {string} folder */
export async function emptyFolder(folder) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
}

/**
 * Runs `work` while no other process of this user holds the same name. A dead holder's lock is taken over.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withLock(name, work) {
  const lock = cachePath('locks', name);
  await mkdir(cachePath('locks'), { recursive: true });
  while (!(await claim(lock))) {
    await clearIfAbandoned(lock);
    await sleep(100);
  }
  try {
    return await work();
  } finally {
    await rm(lock, { force: true });
  }
}

/**
 * A hard link appears whole or not at all, so nobody reads a lock that does not yet name its holder.
 * @param {string} lock
 */
async function claim(lock) {
  const draft = `${lock}.${crypto.randomUUID()}`;
  await writeFile(draft, String(process.pid));
  try {
    await link(draft, lock);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EEXIST') return false;
    throw error;
  } finally {
    await rm(draft);
  }
}

/**
 * Waiters take turns here, or a slow one could remove the lock that a quick one has just made.
 * @param {string} lock
 */
async function clearIfAbandoned(lock) {
  if (!(await isAbandoned(lock))) return;
  const turn = `${lock}.clearing`;
  if (await claim(turn)) {
    if (await isAbandoned(lock)) await rm(lock);
    await rm(turn);
  } else {
    await clearIfAbandoned(turn);
  }
}

/** @param {string} lock */
async function isAbandoned(lock) {
  try {
    process.kill(Number(await readFile(lock, 'utf8')), 0);
    return false;
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'ESRCH';
  }
}
