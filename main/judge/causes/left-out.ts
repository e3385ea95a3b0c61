// Finds what a failing baseline looked for that is part of the user's checkout, and not of the snapshot.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Snapshot } from '../../platform/tree.ts';
import { foldersOf, malformed } from '../../repo/paths.ts';
import { readText } from '../reading/edits.ts';

const NOT_FOUND =
  /No such file|ENOENT|(can ?not|could not|couldn't|unable to|failed to) (find|open|read|load|resolve|import)|not found|does not (exist|contain)|not an existing|No module named|No rule to make/i;
/** What a program writes is often ignored, and left over from an earlier run. That it is not written may be the bug. */
const OUTPUT =
  /(^|\/)[._]*(out|outputs?|te?mp|logs?|(py)?cache|reports?|results?|coverage|target|node_modules)_*(\/|$)|\.(log|tmp|out|pid|lock)$/i;
const MOST_LINES = 50;

/** The lines that say that something is not there. */
function complaints(text: string): string[] {
  const lines = text.split('\n').filter((line) => line.length < 1000 && NOT_FOUND.test(line));
  return [...new Set(lines)].slice(0, MOST_LINES);
}

/** An ignored file or folder that the user has. A path may be named from any folder around the failing `tests`. */
export async function missingIgnored(text: string, tests: string[], snapshot: Snapshot): Promise<string | null> {
  const folders = new Set(['.', ...tests.slice(0, MOST_LINES).flatMap((file) => foldersOf(`${file}/`))]);
  // A bare word is a path only in quotes.
  const words = complaints(text).flatMap(
    (line) => line.match(/(?<=')[^']+(?=')|[^\s'"`:,()]*[./][^\s'"`:,()]+/g) ?? [],
  );
  const paths = words
    .filter((word) => !word.startsWith('/'))
    .flatMap((word) => [...folders].map((folder) => posix.join(folder, word).replace(/\/$/, '')));
  for (const path of new Set(paths)) {
    if (malformed(path) || OUTPUT.test(path) || snapshot.files.has(path) || !existsSync(join(snapshot.root, path)))
      continue;
    const reason = await snapshot.barred(path);
    const isFolder = reason === 'it is a folder' && !holdsFiles(snapshot, path);
    if ((isFolder ? await snapshot.barred(`${path}/file`) : reason) === 'git ignores it') return path;
  }
  return null;
}

/** A submodule that was never fetched, and whose name stands in a complaint, as a folder or a module. */
export async function missingSubmodule(text: string, snapshot: Snapshot): Promise<string | null> {
  const words = new Set(complaints(text).flatMap((line) => line.replaceAll('-', '_').split(/\W+/)));
  for (const [, path = ''] of (await readText(snapshot, '.gitmodules')).matchAll(/^\s*path\s*=\s*(.*\S)/gm)) {
    const isNamed = posix
      .basename(path)
      .replaceAll('-', '_')
      .split(/\W+/)
      .every((word) => words.has(word));
    if (!isNamed || holdsFiles(snapshot, path)) continue;
    if ((await snapshot.barred(`${path}/file`))?.startsWith('it is in the submodule')) return path;
  }
  return null;
}

function holdsFiles(snapshot: Snapshot, folder: string): boolean {
  return snapshot.files.keys().some((path) => path.startsWith(`${folder}/`));
}
