// Files as a commit or the index holds them, and the way between those and the bytes of a working tree.
import { refuse } from '../../shared/fault.ts';
import type { Overlay } from '../platform/tree.ts';
import type { Content } from '../repo/candidates.ts';
import { modeOf } from '../repo/disk.ts';
import { lsFiles, recordsOf } from '../repo/git.ts';
import { GIT_MODES } from '../repo/patch-format.ts';
import { foldersOf } from '../repo/paths.ts';
import type { Git } from './git.ts';

export interface Entry {
  bits: string;
  id: string;
}

export type Entries = ReadonlyMap<string, Entry>;

export interface EntryEdit {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

/** Each takes a few runs of git. */
const FILES_AT_ONCE = 8;

async function mapFiles<T, U>(files: Iterable<T>, work: (file: T) => Promise<U>): Promise<U[]> {
  const [all, done] = [[...files], [] as U[]];
  while (done.length < all.length)
    done.push(...(await Promise.all(all.slice(done.length, done.length + FILES_AT_ONCE).map(work))));
  return done;
}

/** The rows of these paths and of whatever stands in their way, each as its path and its fields. */
function rowsAround(rows: string[], paths: string[]): [path: string, fields: string[]][] {
  const [wanted, folders] = [new Set(paths), new Set(paths.flatMap(foldersOf))];
  return rows.flatMap((row): [string, string[]][] => {
    const tab = row.indexOf('\t');
    const path = row.slice(tab + 1);
    const isNear = wanted.has(path) || folders.has(path) || foldersOf(path).some((folder) => wanted.has(folder));
    return isNear ? [[path, row.slice(0, tab).split(' ')]] : [];
  });
}

export async function committedEntries(git: Git, commit: string | null, paths: string[]): Promise<Entries> {
  const rows = commit ? recordsOf(await git.run(['ls-tree', '-rz', commit])) : [];
  return new Map(rowsAround(rows, paths).map(([path, [bits = '', , id = '']]) => [path, { bits, id }]));
}

/** Refuses a path whose entry has a state that writing it would lose. */
export async function stagedEntries({ root }: Git, paths: string[]): Promise<Entries> {
  const rows = rowsAround(await lsFiles(root, ['-v', '--stage']), paths);
  for (const [path, [tag]] of rows) {
    if (tag === 'M')
      refuse('git-busy', `${path} has an unresolved conflict.`, 'Nothing was changed. Resolve it first.');
    if (tag !== 'H') {
      const cause = `git has been told to overlook changes to ${path} (assume-unchanged or skip-worktree).`;
      refuse('commit-failed', cause, 'Nothing was changed. Lift that with `git update-index`, or only apply the job.');
    }
  }
  return new Map(rows.map(([path, [, bits = '', id = '']]) => [path, { bits, id }]));
}

async function read(git: Git, id: string, filteredAs?: string): Promise<Buffer> {
  return (await git.run(['cat-file', ...(filteredAs ? ['--filters', `--path=${filteredAs}`] : ['blob']), id])).stdout;
}

/**
 * The entries as files of a working tree. Several such files can be stored alike, as with either line ending, so the
 * one that was `seen` is taken if it is among them. An entry that is only in the way gets no content.
 */
export async function checkOut(git: Git, entries: Entries, seen: ReadonlyMap<string, Buffer | null>): Promise<Overlay> {
  async function contentOf(path: string, { bits, id }: Entry): Promise<Content> {
    const [mode, input] = [modeOf(Number.parseInt(bits, 8)), seen.get(path)];
    if (!mode || input === undefined) return { bytes: Buffer.from(id), mode: 'symlink' };
    if (mode === 'symlink') return { bytes: await read(git, id), mode };
    if (input && (await git.line(['hash-object', '--stdin', `--path=${path}`], { input })) === id)
      return { bytes: input, mode };
    return { bytes: await read(git, id, path), mode };
  }
  return new Map(await mapFiles(entries, async ([path, entry]) => [path, await contentOf(path, entry)] as const));
}

/** `git add` leaves the line endings alone in a file that was committed with CRLF. `hash-object` does not know that. */
async function isStoredWithReturns(git: Git, path: string, { id }: Entry): Promise<boolean> {
  const stored = await read(git, id);
  return stored.includes('\r\n') && stored.equals(await read(git, id, path));
}

/** Stores these files as `git add` would, and returns what that changes among `entries`. */
export async function checkIn(git: Git, entries: Entries, files: Overlay): Promise<EntryEdit[]> {
  async function store(path: string, { bytes, mode }: Content, before: Entry | null): Promise<Entry> {
    const isRaw =
      mode === 'symlink' || (before && bytes.includes('\r\n') && (await isStoredWithReturns(git, path, before)));
    const args = ['hash-object', '-w', '--stdin', isRaw ? '--no-filters' : `--path=${path}`];
    return { bits: GIT_MODES[mode], id: await git.line(args, { input: bytes }) };
  }
  const edits = await mapFiles(files, async ([path, file]): Promise<EntryEdit> => {
    const before = entries.get(path) ?? null;
    return { path, before, after: file && (await store(path, file, before)) };
  });
  return edits.filter(({ before, after }) => !isSameEntry(before, after));
}

export function isSameEntry(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  return a?.id === b?.id && a?.bits === b?.bits;
}

export function undone(edits: EntryEdit[]): EntryEdit[] {
  return edits.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

/** The input of `git update-index -z --index-info`. Deletions go first, to make room. */
export function indexInfo(edits: EntryEdit[]): string {
  return edits
    .toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))
    .map(({ path, before, after }) => `${after?.bits ?? 0} ${(after ?? before)?.id}\t${path}\0`)
    .join('');
}
