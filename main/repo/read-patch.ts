import { posix } from 'node:path';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import type { Content } from './candidates.ts';
import { applyEdits, bytesOf, type Edit, endingOf, linesOf, withEnding } from './lines.ts';
import { badPatch, type FilePatch, type PatchHunk, parsePatch } from './parse-patch.ts';
import { malformed } from './paths.ts';

/** Where the hunk says, or else at the only place that it fits. */
function place(path: string, lines: string[], { start, before, after }: PatchHunk, from: number): Edit {
  const fits = (at: number): boolean =>
    at >= from && at <= lines.length && before.every((line, index) => lines[at + index] === line);
  const places = fits(start) ? [start] : [...lines.keys()].filter(fits);
  const [only] = places;
  if (only === undefined || places.length > 1) {
    const problem = only === undefined ? 'does not match the file' : 'matches in several other places';
    throw badPatch(`The hunk for line ${start + 1} of ${path} ${problem}.`);
  }
  return { start: only, end: only + before.length, lines: after };
}

function patched(path: string, bytes: Buffer, { hunks, binary }: FilePatch): Buffer {
  if (binary && !binary.before.equals(bytes)) throw badPatch(`The patch is for another version of ${path}.`);
  if (binary) return binary.after;
  const lines = linesOf(bytes);
  // With `autocrlf`, git's diffs have LF where the files have CRLF.
  const convert = endingOf(lines) === '\r\n' && endingOf(hunks.flatMap((hunk) => hunk.before)) === '\n';
  const adapt = (side: string[]): string[] => (convert ? withEnding(side, '\r\n') : side);
  const edits: Edit[] = [];
  for (const { start, before, after } of hunks) {
    edits.push(place(path, lines, { start, before: adapt(before), after: adapt(after) }, edits.at(-1)?.end ?? 0));
  }
  return bytesOf(applyEdits(lines, edits));
}

function leadsOut(path: string, target: string): boolean {
  // A ".." after a name could climb out through another link.
  if (
    /^([\\/]|[a-z]:)/i.test(target) ||
    target
      .replace(/^(\.\.?\/)+/, '')
      .split(/[\\/]/)
      .includes('..')
  )
    return true;
  return malformed(posix.join(posix.dirname(path), target).replace(/\/$/, '')) !== null;
}

export async function readPatch(snapshot: Snapshot, patch: string): Promise<Overlay> {
  const overlay = new Map<string, Content | null>();
  const current = async (path: string): Promise<Content | null> => {
    if (overlay.has(path)) return overlay.get(path) ?? null;
    const entry = snapshot.files.get(path);
    return entry ? { bytes: await snapshot.read(path), mode: entry.mode } : null;
  };
  const files = parsePatch(patch);
  const paths = files.flatMap(({ from, to }) => [from, to]).filter((path) => path !== null);
  for (const [index, why] of (await Promise.all(paths.map(snapshot.barred))).entries()) {
    if (why) throw badPatch(`The patch may not change ${paths[index]}: ${why}.`, 'Leave that part out.');
  }
  for (const file of files) {
    const { from, to } = file;
    const old = from === null ? null : await current(from);
    if (from !== null && !old) throw badPatch(`The patch changes ${from}, which does not exist.`);
    if (to !== null && to !== from && (await current(to))) throw badPatch(`The patch creates ${to}, which exists.`);
    const bytes = patched(from ?? String(to), old?.bytes ?? Buffer.alloc(0), file);
    if (to === null && bytes.length > 0) throw badPatch(`The patch deletes ${from}, but not all of its lines.`);
    if (from !== null && !file.copy) overlay.set(from, null);
    if (to === null) continue;
    const mode = file.mode ?? old?.mode ?? 'file';
    if (mode === 'symlink' && leadsOut(to, bytes.toString())) {
      throw badPatch(`The link ${to} would lead out of the repository.`, 'Leave that part out.');
    }
    overlay.set(to, { bytes, mode });
  }
  return overlay;
}
