import type { Candidate, Change, FileMode } from '../../shared/candidate.ts';
import { Fault } from '../../shared/fault.ts';
import { sha256 } from '../platform/hash.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import { LIMITS, tooLarge } from './limits.ts';
import type { Objects } from './objects.ts';
import { compareText, foldersOf, malformed } from './paths.ts';
import { sameEntry, type Trees } from './trees.ts';

export interface Content {
  bytes: Buffer;
  mode: FileMode;
}

export function conflict(path: string, what: string): Fault {
  const remedy = 'No file was touched. Revert that change, or submit the task again on the files as they are now.';
  return new Fault('conflict', 'user', `${path} ${what}.`, remedy);
}

/** A path that would be both a file and a folder under this overlay, or null. */
export function clashOf(trees: Trees, { id, files }: Snapshot, overlay: Overlay): string | null {
  const isFile = (path: string): boolean => (overlay.has(path) ? overlay.get(path) !== null : files.has(path));
  for (const [path, file] of overlay) {
    if (!file) continue;
    const outer = foldersOf(path).find(isFile);
    if (outer) return outer;
    for (const inner of trees.changes(undefined, trees.find(id, `${path}/`)?.hash, `${path}/`)) {
      if (isFile(inner.path)) return path;
    }
  }
  return null;
}

export function badPath(path: string, why: string): Fault {
  return new Fault('bad-path', 'task', `${path} cannot be written: ${why}.`, 'Choose another path.');
}

export function freeze(objects: Objects, trees: Trees, snapshot: Snapshot, overlay: Overlay): Candidate {
  const remedy = 'Make a change of that size by hand.';
  let total = 0;
  for (const [path, file] of overlay) {
    const flaw = malformed(path);
    if (flaw) throw badPath(path, flaw);
    const size = Math.max(file?.bytes.length ?? 0, snapshot.files.get(path)?.size ?? 0);
    if (size > LIMITS.editBytes) throw tooLarge(path, size, LIMITS.editBytes, remedy);
    total += size;
  }
  if (total > LIMITS.candidateBytes) throw tooLarge('The change', total, LIMITS.candidateBytes, remedy);
  const clash = clashOf(trees, snapshot, overlay);
  if (clash) throw badPath(clash, 'it would be both a file and a folder');

  const changes = [...overlay]
    .map(([path, file]): Change => {
      const after = file && { hash: objects.put(file.bytes).hash, mode: file.mode, size: file.bytes.length };
      return { path, before: snapshot.files.get(path) ?? null, after };
    })
    .filter(({ before, after }) => !sameEntry(before, after))
    .sort((a, b) => compareText(a.path, b.path));
  const rows = changes.map(({ path, before, after }) => [path, before?.mode, before?.hash, after?.mode, after?.hash]);
  return { hash: sha256(JSON.stringify(rows)), changes };
}
