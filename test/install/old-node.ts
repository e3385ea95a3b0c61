import { join } from 'node:path';
import { cached } from '../../bin/runtime/cache.js';
import { fetchNode } from '../../bin/runtime/fetch-node.js';
import { executable, nodeIn, pathFolders, run } from '../../bin/runtime/programs.js';

/** A real Node 20: one on PATH, else a fetched one. */
export async function oldNode(): Promise<string> {
  for (const node of pathFolders().map((folder) => join(folder, executable('node')))) {
    if ((await run(node, ['--version']).catch(() => '')).startsWith('v20.')) return node;
  }
  return nodeIn(await cached('node-20', (folder) => fetchNode(20, folder)));
}
