import type { Range } from '../action.ts';

export const MAX_PATH_LENGTH = 500;
const WRAPPED = /^(\*\*|`|"|')(.+)\1:?$/;

/** A path without the quotes, emphasis and other spellings that have only one reading. */
export function cleanPath(text: string): string {
  const trimmed = text.trim();
  if (trimmed.length > MAX_PATH_LENGTH) return trimmed;
  const inner = WRAPPED.exec(trimmed)?.[2];
  return inner ? cleanPath(inner) : trimmed.replaceAll('\\', '/').replace(/^(\.\/)+(?=.)/, '');
}

/** `cart.py:10-80`, as models ask for lines and as excerpts are headed. */
export function splitRange(text: string): { path: string; range: Range | null } {
  if (text.length > MAX_PATH_LENGTH) return { path: text, range: null };
  const cleaned = cleanPath(text.replace(/ \(read-only\)/, ''));
  const [, path, from, dash, to] = /^(.+?)(?::| lines |#L| (?=\d+-))(\d+)(-)?L?(\d+)?(?: of \d+)?$/.exec(cleaned) ?? [];
  if (!path) return { path: cleaned, range: null };
  // One line alone is asked for to see what is around it.
  const range = dash
    ? { from: Number(from), to: Number(to ?? Infinity) }
    : { from: Number(from) - 20, to: Number(from) + 40 };
  return { path: cleanPath(path), range: { ...range, from: Math.max(1, range.from) } };
}

/** The file that a line names above a block, or null when the line is prose. */
export function pathInHeading(line: string, isFile: (path: string) => boolean): string | null {
  if (line.length > MAX_PATH_LENGTH) return null;
  const label = line
    .trim()
    .replace(/^(#+|\/\/|[-*]|\d+\.) +/, '')
    .replace(/^(\*\*)?(file ?name|file|path):(\*\*)? */i, '')
    .replace(/:(\*\*)?$/, '$1');
  const { path } = splitRange(label);
  const isLabel = /^\w+:\W*$/.test(line.replace(/^\W+/, ''));
  if (isFile(path) || (/^[^\s`]*[^\s`.!?,]$/.test(path) && !isLabel)) return path;
  const quoted = [...label.matchAll(/`([^`]+)`/g)].map(([, text = '']) => cleanPath(text));
  const [only, ...others] = quoted.filter((text) => isFile(text) || (text === path && /\.\w+$/.test(text)));
  return only && others.length === 0 ? only : null;
}
