import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { Change, FileDiff, FileEntry, Hunk } from '../../shared/candidate.ts';
import { type Edit, editsBetween, isBinary, linesOf } from './lines.ts';
import type { Objects } from './objects.ts';
import { encodeLiteral, GIT_MODES, quote } from './patch-format.ts';

const CONTEXT = 3;

/** The stored bytes, or a view of them. */
export type Contents = Pick<Objects, 'get'>;

function contentOf(objects: Contents, entry: FileEntry | null): Buffer {
  return entry ? objects.get(entry.hash) : Buffer.alloc(0);
}

/** Starts count from 1, and are 0 for a side with no lines. */
function hunksBetween(old: Buffer, next: Buffer): Hunk[] {
  const [before, after] = [linesOf(old), linesOf(next)];
  const hunks: Hunk[] = [];
  const add = (sign: string, lines: string[]): void => {
    for (const line of lines) {
      hunks.at(-1)?.lines.push(sign + Buffer.from(line, 'latin1').toString().replace(/\n$/, ''));
      if (!line.endsWith('\n')) hunks.at(-1)?.lines.push('\\ No newline at end of file');
    }
  };
  let growth = 0;
  let previous: Edit | undefined;
  for (const edit of editsBetween(before, after)) {
    if (previous && edit.start - previous.end <= 2 * CONTEXT) add(' ', before.slice(previous.end, edit.start));
    else {
      if (previous) add(' ', before.slice(previous.end, previous.end + CONTEXT));
      const start = Math.max(0, edit.start - CONTEXT);
      hunks.push({ old_start: before.length && start + 1, new_start: after.length && start + growth + 1, lines: [] });
      add(' ', before.slice(start, edit.start));
    }
    add('-', before.slice(edit.start, edit.end));
    add('+', edit.lines);
    growth += edit.lines.length - (edit.end - edit.start);
    previous = edit;
  }
  if (previous) add(' ', before.slice(previous.end, previous.end + CONTEXT));
  return hunks;
}

function count(hunks: Hunk[], signs: string): number {
  return hunks.reduce((sum, { lines }) => sum + lines.filter((line) => signs.includes(line.charAt(0))).length, 0);
}

export function diffOf(objects: Contents, { path, before, after }: Change): FileDiff {
  const [old, next] = [contentOf(objects, before), contentOf(objects, after)];
  const binary = isBinary(old) || isBinary(next);
  const hunks = binary ? [] : hunksBetween(old, next);
  const [added, removed] = [count(hunks, '+'), count(hunks, '-')];
  return { path, old_mode: before?.mode ?? null, new_mode: after?.mode ?? null, binary, added, removed, hunks };
}

function blobId(entry: FileEntry | null, bytes: Buffer): string {
  return entry ? createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex') : '0'.repeat(40);
}

function modeLines({ before, after }: Change): string {
  const [old, next] = [before && GIT_MODES[before.mode], after && GIT_MODES[after.mode]];
  if (!old) return `new file mode ${next}\n`;
  if (!next) return `deleted file mode ${old}\n`;
  return old === next ? '' : `old mode ${old}\nnew mode ${next}\n`;
}

/** Files in other encodings travel as binary, so the patch is UTF-8 throughout and survives being handled as text. */
export function patchOf(objects: Contents, change: Change): string {
  const { path, before, after } = change;
  if (before && after && (before.mode === 'symlink') !== (after.mode === 'symlink')) {
    return patchOf(objects, { path, before, after: null }) + patchOf(objects, { path, before: null, after });
  }
  const [from, to] = [quote(`a/${path}`), quote(`b/${path}`)];
  const header = `diff --git ${from} ${to}\n${modeLines(change)}`;
  const [old, next] = [contentOf(objects, before), contentOf(objects, after)];
  if (old.equals(next)) return header;
  if ([old, next].some((bytes) => isBinary(bytes) || !isUtf8(bytes))) {
    const index = `index ${blobId(before, old)}..${blobId(after, next)}\n`;
    return `${header}${index}GIT binary patch\n${encodeLiteral(next)}${encodeLiteral(old)}`;
  }
  const hunks = hunksBetween(old, next).map((hunk) => {
    const ranges = `-${hunk.old_start},${count([hunk], ' -')} +${hunk.new_start},${count([hunk], ' +')}`;
    return `@@ ${ranges} @@\n${hunk.lines.join('\n')}\n`;
  });
  const end = path.includes(' ') ? '\t\n' : '\n';
  return `${header}--- ${before ? from + end : '/dev/null\n'}+++ ${after ? to + end : '/dev/null\n'}${hunks.join('')}`;
}
