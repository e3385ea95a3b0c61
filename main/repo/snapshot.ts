import { Fault } from '../../shared/fault.ts';
import type { Snapshot } from '../platform/tree.ts';
import { barred } from './barred.ts';
import { gitViewOf } from './git-view.ts';
import { LIMITS, tooLarge } from './limits.ts';
import type { Objects } from './objects.ts';
import { TreeFiles, type Trees } from './trees.ts';

export function openSnapshot(
  objects: Objects,
  trees: Trees,
  maskKey: () => Buffer,
  root: string,
  id: string,
): Snapshot {
  const files = new TreeFiles(trees, id);
  const view = gitViewOf(root);
  const snapshot: Snapshot = {
    id,
    root,
    files,
    maskKey,
    where: (test) => trees.where(id, test),
    async read(path) {
      const entry = files.get(path);
      if (!entry) throw new Fault('no-such-file', 'task', `The snapshot has no file ${path}.`, 'Check the path.');
      if (entry.size > LIMITS.editBytes) throw tooLarge(path, entry.size, LIMITS.editBytes, 'Name a smaller file.');
      return objects.get(entry.hash);
    },
    locate: (entry) => objects.locateWhole(entry),
    changesSince: (earlier) => (objects.has(earlier) ? [...trees.changes(earlier, id)] : null),
    barred: (path) => barred(snapshot, view, path, trees.find(id, `${path}/`) !== undefined),
  };
  return snapshot;
}
