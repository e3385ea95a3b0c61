import { WINDOWS } from './disk.ts';

/** The folders around a path, outermost first: `a` and `a/b` for `a/b/c`. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** `.git`, in every spelling that macOS or Windows would take for it. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*($|[:\\])/i;
const WINDOWS_FORBIDS = /[\\:*?"<>|]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Why nothing may ever be written at this path, or null. */
export function malformed(path: string): string | null {
  for (const name of path.split('/')) {
    if (name === '' || name === '.' || name === '..') return 'it is not a plain path inside the repository';
    if (GIT_FOLDER.test(name.replace(/\p{Default_Ignorable_Code_Point}/gu, ''))) return 'it belongs to git itself';
    if (name.includes('\0') || !name.isWellFormed() || Buffer.byteLength(name) > 255) return 'it is not a valid name';
    if (WINDOWS && WINDOWS_FORBIDS.test(name)) return 'Windows does not allow that name';
  }
  return null;
}
