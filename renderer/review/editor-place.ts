import type { ReviewFile } from '../../shared/reviewing.ts';
import { linesIn, type Row } from './diff-rows.ts';

/**
 * The first change from row `top` on in one file, as it is found in the user's own files: they hold the older version
 * until the candidate is applied.
 */
export function editorPlace(
  rows: Row[],
  top: number,
  file: ReviewFile,
  index: number,
  isApplied: boolean,
): { path: string; line: number } {
  const lines = rows.slice(top).flatMap((row) => (row.file === index ? linesIn(row) : []));
  const change = Math.max(
    0,
    lines.findIndex(({ kind }) => kind !== 'same'),
  );
  const numbers = lines.map(({ oldNumber, newNumber }) => (isApplied ? newNumber : oldNumber));
  const line = numbers.slice(change).find(Boolean) ?? numbers.findLast(Boolean) ?? 1;
  return { path: (!isApplied && file.old_path) || file.path, line };
}
