import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format.ts';
import { dayOf } from '../../shared/ledger.ts';
import type { Ledger, LedgerRow } from '../../shared/usage.ts';
import { type Column, columnsOf, compactCount, tokensIn } from './series.ts';

interface Series {
  name: string;
  look: string;
  holds(row: LedgerRow): boolean;
}

const LOCAL: Series[] = [{ name: 'Local', look: 'local', holds: () => true }];
const CLOUD: Series[] = [
  { name: 'Delegating', look: 'cloud', holds: ({ account }) => account === 'operating' },
  { name: 'Mixed', look: 'mixed', holds: ({ account }) => account === 'mixed' },
  { name: 'Everything else', look: 'rest', holds: ({ account }) => account !== 'operating' && account !== 'mixed' },
];

/** Each side has a scale of its own: a supervisor's tokens would flatten a local model's. */
export function DailyCharts({ ledger: { rows, since } }: { ledger: Ledger }): ReactNode {
  const [first, last] = [rows[0]?.day, rows.at(-1)?.day];
  if (!first || !last) return <p className="muted">No tokens were counted in this period.</p>;
  const today = dayOf(Date.now());
  const of = (side: LedgerRow['side']): Column[] =>
    columnsOf(
      rows.filter((row) => row.side === side),
      since ?? first,
      last.localeCompare(today) > 0 ? last : today,
    );
  return (
    <>
      <Chart title="Local tokens" columns={of('local')} series={LOCAL} />
      <Chart title="Cloud tokens" columns={of('cloud')} series={CLOUD} />
    </>
  );
}

function Chart({ title, columns, series }: { title: string; columns: Column[]; series: Series[] }): ReactNode {
  const peak = Math.max(...columns.map(({ rows }) => tokensIn(rows)));
  if (peak === 0) return null;
  const when = ({ first, last }: Column): string => (first === last ? first : `${first} to ${last}`);
  const busiest = columns.find(({ rows }) => tokensIn(rows) === peak) as Column;
  return (
    <section className="chart">
      <div className="row">
        <h2 className="caption grow">{title}</h2>
        <span className="muted small">peak {compactCount(peak)}</span>
      </div>
      <div
        className="columns"
        role="img"
        aria-label={`${title} over time, at most ${formatCount(peak)} on ${when(busiest)}`}
      >
        {columns.map((column) => (
          <div key={column.first} title={`${when(column)}: ${formatCount(tokensIn(column.rows))}`}>
            {series.map(({ look, holds }) => {
              const tokens = tokensIn(column.rows.filter(holds));
              return tokens > 0 && <i key={look} className={look} style={{ height: `${(100 * tokens) / peak}%` }} />;
            })}
          </div>
        ))}
      </div>
      <p className="ends muted small">
        <span>{columns[0]?.first}</span>
        <span>{columns.at(-1)?.last}</span>
      </p>
      {series.length > 1 && (
        <ul className="legend muted small">
          {series.map(({ name, look, holds }) => (
            <li key={look}>
              <i className={look} /> {name} {compactCount(tokensIn(columns.flatMap(({ rows }) => rows.filter(holds))))}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
