// Finds generated code that a failing baseline imports, but that git ignores and the snapshot therefore lacks.
import { posix } from 'node:path';
import type { Snapshot } from '../../platform/tree.ts';

const PYTHON_IMPORT = /No module named '(\w+(?:\.\w+)+)'|cannot import name '(\w+)' from '([\w.]+)'/g;
const NODE_IMPORT = /Cannot find module '([^']+)'(?:(?: imported)? from '?|\s+Require stack:\s+- )([^'\s]+)/g;
const MOST_TRIED = 8;

const isPackage = (path: string): boolean => path.endsWith('/__init__.py');

function pythonPaths(text: string, snapshot: Snapshot): string[] {
  const modules = Array.from(text.matchAll(PYTHON_IMPORT), ([, whole, name, from]) => whole ?? `${from}.${name}`);
  return [...new Set(modules)].slice(0, MOST_TRIED).flatMap((module) => {
    const path = `${module.replaceAll('.', '/')}.py`;
    const parents = snapshot
      .where(isPackage)
      .filter((init) => `/${init}`.endsWith(`/${posix.dirname(path)}/__init__.py`));
    return parents.map((init) => posix.join(init, '..', posix.basename(path)));
  });
}

function nodePaths(text: string): string[] {
  return Array.from(text.matchAll(NODE_IMPORT), ([, name = '', importer = '']) => {
    // An absolute path has by now been made relative to the repository, and has its extension.
    if (!name.startsWith('.')) return /\/.*\.\w+$/.test(name) ? [name] : [];
    const path = posix.join(importer, '..', name);
    return posix.extname(path) ? [path] : [`${path}.js`, `${path}/index.js`];
  }).flat();
}

/** No model could supply such a file: a candidate may not hold an ignored path. */
export async function missingGenerated(text: string, snapshot: Snapshot): Promise<string | null> {
  for (const path of [...new Set([...pythonPaths(text, snapshot), ...nodePaths(text)])].slice(0, MOST_TRIED)) {
    if (!snapshot.files.has(path) && (await snapshot.barred(path)) === 'git ignores it') return path;
  }
  return null;
}
