// What every npm script calls: `node scripts/run.js TASK [ARGUMENT]…`. It runs on an old Node with nothing installed,
// provides a newer Node and the packages, then hands over to tasks.ts.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { handOver, reportSetupError } from '../bin/runtime/hand-over.js';
import { supportedNode } from '../bin/runtime/node.js';
import { npm, pathFolders, say } from '../bin/runtime/programs.js';
import { root } from './root.js';

/**
 * @param {string} lockfile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function lockedPackages(lockfile) {
  return JSON.parse(readFileSync(join(root, lockfile), 'utf8')).packages;
}

function packagesAreCurrent() {
  // `npm ci` would empty a linked folder, which belongs to another checkout.
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(join(root, record))) return false;
  const installed = lockedPackages(record);
  return Object.entries(lockedPackages('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

try {
  const node = await supportedNode();
  const folders = node === process.execPath ? pathFolders() : [dirname(node), ...pathFolders()];
  process.env.PATH = folders.join(delimiter);
  if (!packagesAreCurrent()) {
    say('Installing packages…');
    await npm(['ci', '--include=dev', '--include=optional', '--loglevel=error'], {
      cwd: root,
      stdio: ['ignore', 2, 2],
    });
  }
  await handOver(node, [join(root, 'scripts', 'tasks.ts'), ...process.argv.slice(2)], { cwd: root });
} catch (error) {
  reportSetupError(error);
}
