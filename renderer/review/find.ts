import type { ReviewFile } from '../../shared/reviewing.ts';
import type { Line } from './diff-lines.ts';
import { linesIn, type Row } from './diff-rows.ts';
import type { Span } from './pieces.ts';

/** A line that holds what is searched for, or with no line, a file whose path does. */
export interface Match {
  row: number;
  line: Line | null;
}

/** The text as it is typed, in any case. */
export function patternFor(text: string): RegExp | null {
  return text ? new RegExp(RegExp.escape(text), 'giu') : null;
}

export function matchesOf(pattern: RegExp | null, rows: Row[], files: ReviewFile[]): Match[] {
  if (!pattern) return [];
  const holds = (text = ''): boolean => text.search(pattern) >= 0;
  return rows.flatMap((each, row): Match[] => {
    if (each.type !== 'file') return linesIn(each).flatMap((line) => (holds(line.text) ? { row, line } : []));
    return holds(files[each.file]?.path) || holds(files[each.file]?.old_path) ? [{ row, line: null }] : [];
  });
}

export function foundIn(text: string, pattern: RegExp | null): Span<boolean>[] {
  return [...(pattern ? text.matchAll(pattern) : [])].flatMap(({ 0: found, index }) => [
    { end: index, value: false },
    { end: index + found.length, value: true },
  ]);
}
