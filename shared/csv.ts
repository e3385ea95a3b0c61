import { reveal } from './format.ts';

/** A spreadsheet runs a cell that begins like a formula, and a terminal obeys control characters. Unknown is empty. */
function csvCell(value: unknown): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = reveal(value).replace(/^(?=\s*[=+\-@＝＋－＠]|\s)/, "'");
  return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** By default the columns are the rows' keys. */
export function csvOf<Row extends object>(
  rows: Row[],
  columns: readonly (keyof Row)[] = [...new Set(rows.flatMap(Object.keys))] as (keyof Row)[],
): string {
  return [columns, ...rows.map((row) => columns.map((column) => csvCell(row[column])))]
    .map((cells) => cells.join(','))
    .join('\n');
}
