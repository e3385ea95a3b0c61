import type { Range } from './action.ts';

/** Larger files are never read: not for a prompt, an edit or a search. */
export const MAX_FILE_BYTES = 4 * 2 ** 20;

/** The parts of one file that a model is shown. */
export interface Excerpt {
  path: string;
  lines: string[];
  ranges: Range[];
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.includes(0);
}

/** A file's lines for reading, with no byte order mark and no line ends. */
export function linesOf(bytes: Buffer): string[] {
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export function whole(lines: string[]): Range {
  return { from: 1, to: lines.length };
}

export function linesIn(lines: string[], { from, to }: Range): string[] {
  return lines.slice(from - 1, to);
}

/** In order, and joined where they overlap or at most `gap` lines lie between them. */
export function mergeRanges(ranges: Range[], gap = 0): Range[] {
  const merged: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && range.from <= last.to + 1 + gap) last.to = Math.max(last.to, range.to);
    else merged.push({ ...range });
  }
  return merged;
}

export function isWhole({ lines, ranges }: Excerpt): boolean {
  return mergeRanges(ranges).some(({ from, to }) => from === 1 && to >= lines.length);
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

export function fenced(lines: string[]): string {
  const longest = lines.reduce((most, line) => Math.max(most, /^\s*(`*)/.exec(line)?.[1]?.length ?? 0), 2);
  const fence = '`'.repeat(longest + 1);
  return [fence, ...lines, fence].join('\n');
}

/** Lines carry no numbers: those cost tokens, and models copy them into edits. */
export function renderExcerpt(excerpt: Excerpt, label = ''): string {
  const { path, lines, ranges } = excerpt;
  if (isWhole(excerpt)) return `${path}${label}\n${fenced(lines)}`;
  const part = (range: Range): string => `${range.from}-${range.to} of ${lines.length}`;
  return ranges.map((range) => `${path}:${part(range)}${label}\n${fenced(linesIn(lines, range))}`).join('\n');
}
