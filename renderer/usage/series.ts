import { tokensOf } from '../../shared/ledger.ts';
import type { LedgerRow } from '../../shared/usage.ts';

const DAY_MS = 86_400_000;
const MOST_COLUMNS = 60;
// Making a formatter loads locale data, which start-up should not wait for.
let compact: Intl.NumberFormat | undefined;

export interface Column {
  first: string;
  last: string;
  rows: LedgerRow[];
}

export function compactCount(count: number | null): string {
  compact ??= new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
  return count === null ? '–' : compact.format(count);
}

export function tokensIn(rows: LedgerRow[]): number {
  return rows.reduce((sum, row) => sum + (tokensOf(row) ?? 0), 0);
}

/** A column a day, quiet days included; over a long time, as many days a column as it takes to fit. */
export function columnsOf(rows: LedgerRow[], first: string, last: string): Column[] {
  const [start, end] = [Date.parse(first), Date.parse(last)];
  const days = (end - start) / DAY_MS + 1;
  const span = Math.ceil(days / MOST_COLUMNS) * DAY_MS;
  const dayAt = (at: number): string => new Date(Math.min(at, end)).toISOString().slice(0, 10);
  const placed = Map.groupBy(rows, ({ day }) => Math.floor((Date.parse(day) - start) / span));
  return Array.from({ length: Math.ceil((days * DAY_MS) / span) }, (_, place) => ({
    first: dayAt(start + place * span),
    last: dayAt(start + (place + 1) * span - DAY_MS),
    rows: placed.get(place) ?? [],
  }));
}
