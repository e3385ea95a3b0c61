import type { Range } from '../action.ts';

export const MAX_PATH_LENGTH = 500;
const WRAPPED = /^(\*\*|`|"|')(.+)\1:?$/;

/** A path without the quotes and emphasis around it. What its backslashes mean depends on the files there are. */
export function cleanPath(text: string): string {
  const trimmed = text.trim();
  if (trimmed.length > MAX_PATH_LENGTH) return trimmed;
  const inner = WRAPPED.exec(trimmed)?.[2];
  return inner ? cleanPath(inner) : trimmed.replace(/^(\.[/\\])+(?=.)/, '');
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
