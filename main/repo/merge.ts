import type { Change, FileEntry } from '../../shared/candidate.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import { type Content, clashOf, conflict } from './candidates.ts';
import { LIMITS } from './limits.ts';
import { bytesOf, isBinary, linesOf } from './lines.ts';
import { mergeLines } from './merge-lines.ts';
import type { Objects } from './objects.ts';
import { sameEntry, type Trees } from './trees.ts';

/** Each may run git, and waiting for one at a time would make a large apply slow. */
const FILES_AT_ONCE = 8;

async function mergeChange(
  objects: Objects,
  { path, before, after }: Change,
  now: FileEntry | null,
): Promise<Content | null> {
  if (sameEntry(now, before) || sameEntry(now, after)) {
    return after && { bytes: objects.get(after.hash), mode: after.mode };
  }
  if (!now) throw conflict(path, 'has since been deleted or left out');
  if (!before) throw conflict(path, 'has since been created');
  // Some file systems show every file as executable, so the bit alone is no reason to keep one.
  if (!after && now.hash === before.hash) return null;
  if (!after) throw conflict(path, 'has since changed, so it is not deleted');
  const sides = [before, after, now];
  if (sides.some(({ mode, size }) => mode === 'symlink' || size > LIMITS.editBytes)) {
    throw conflict(path, 'has since changed');
  }
  const mode = before.mode === after.mode ? now.mode : after.mode;
  const [base, ours, theirs] = [objects.get(before.hash), objects.get(after.hash), objects.get(now.hash)];
  if (theirs.equals(base) || theirs.equals(ours)) return { bytes: ours, mode };
  if (ours.equals(base)) return { bytes: theirs, mode };
  if ([base, ours, theirs].some(isBinary)) throw conflict(path, 'is binary and has since changed');
  return {
    bytes: bytesOf(await mergeLines(path, { base: linesOf(base), ours: linesOf(ours), theirs: linesOf(theirs) })),
    mode,
  };
}

/** Onto the changes' own snapshot this is exactly the candidate, and only its files are read. */
export async function merge(objects: Objects, trees: Trees, changes: Change[], onto: Snapshot): Promise<Overlay> {
  const overlay = new Map<string, Content | null>();
  for (let at = 0; at < changes.length; at += FILES_AT_ONCE) {
    const merges = changes
      .slice(at, at + FILES_AT_ONCE)
      .map(
        async (change) =>
          [change.path, await mergeChange(objects, change, onto.files.get(change.path) ?? null)] as const,
      );
    // Of several conflicts, the one that is reported is always the first.
    await Promise.allSettled(merges);
    for (const merged of merges) overlay.set(...(await merged));
  }
  const clash = clashOf(trees, onto, overlay);
  if (clash) throw conflict(clash, 'is now in the way');
  return overlay;
}
