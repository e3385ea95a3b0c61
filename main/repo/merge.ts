import type { Change, FileEntry } from '../../shared/candidate.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import { type Content, clashOf, conflict } from './candidates.ts';
import { LIMITS } from './limits.ts';
import { applyEdits, bytesOf, type Edit, editsBetween, endingOf, isBinary, linesOf, withEnding } from './lines.ts';
import type { Objects } from './objects.ts';
import { sameEntry, type Trees } from './trees.ts';

/** Edits to neighbouring lines do not collide. Two insertions at one place do, since their order is open. */
function collide(a: Edit, b: Edit): boolean {
  return (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);
}

function sameEdit(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.lines.join('') === b.lines.join('');
}

/** What `base` to `ours` did, done to `theirs`. */
function mergeLines(path: string, base: string[], ours: string[], theirs: string[]): string[] {
  // A commit, or a file before an editor saved it, may differ from the working tree in every line ending.
  const [was, ending] = [endingOf(base), endingOf(theirs)];
  if (was && ending && was !== ending && endingOf(ours) !== ending) {
    return mergeLines(path, withEnding(base, ending), withEnding(ours, ending), theirs);
  }
  const others = editsBetween(base, theirs);
  const moved: Edit[] = [];
  let next = 0;
  let growth = 0;
  for (const edit of editsBetween(base, ours)) {
    let other = others[next];
    for (; other && other.end <= edit.start && !collide(edit, other); other = others[++next]) {
      growth += other.lines.length - (other.end - other.start);
    }
    if (other && sameEdit(edit, other)) continue;
    const [start, end] = [edit.start + growth, edit.end + growth];
    const wouldJoin =
      (edit.lines.length > 0 && theirs[start - 1]?.endsWith('\n') === false) ||
      (end < theirs.length && edit.lines.at(-1)?.endsWith('\n') === false);
    if (other && collide(edit, other)) throw conflict(path, `has since changed at line ${other.start + growth + 1}`);
    if (wouldJoin) throw conflict(path, `has since changed at line ${Math.min(start + 1, theirs.length)}`);
    moved.push({ start, end, lines: edit.lines });
  }
  return applyEdits(theirs, moved);
}

function mergeFile(objects: Objects, { path, before, after }: Change, now: FileEntry | null): Content | null {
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
  return { bytes: bytesOf(mergeLines(path, linesOf(base), linesOf(ours), linesOf(theirs))), mode };
}

/** Onto the changes' own snapshot this is exactly the candidate, and only its files are read. */
export function merge(objects: Objects, trees: Trees, changes: Change[], onto: Snapshot): Overlay {
  const overlay = new Map(
    changes.map((change) => [change.path, mergeFile(objects, change, onto.files.get(change.path) ?? null)]),
  );
  const clash = clashOf(trees, onto, overlay);
  if (clash) throw conflict(clash, 'is now in the way');
  return overlay;
}
