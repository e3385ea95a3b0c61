export function parseRow(row: string): string[] {
  return row.split(',');
}
