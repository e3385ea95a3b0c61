import type { ReactNode } from 'react';
import { formatBytes, formatDuration } from '../../shared/format.ts';
import { Bar } from '../ui/bar.tsx';
import { type Reading, STALE_MS, traceOf } from './history.ts';

export function Gauge({ label, readings, nowMs }: { label: string; readings: Reading[]; nowMs: number }): ReactNode {
  const last = readings.at(-1);
  const isStale = last !== undefined && nowMs - last.at > STALE_MS;
  const { line, area } = traceOf(readings, nowMs);
  return (
    <section className={isStale ? 'gauge stale' : 'gauge'} aria-label={label}>
      <h2 className="caption">{label}</h2>
      {last ? <Bar role="meter" label={`${label} in use`} share={last.used / last.total} /> : <div className="bar" />}
      <p className="row small">
        <span className="grow">
          {last ? `${formatBytes(last.used)} of ${formatBytes(last.total)}` : formatBytes(null)}
        </span>
        <span className="muted">
          {!last ? 'Not reported' : isStale ? `${formatDuration(nowMs - last.at)} ago` : 'Last 2 minutes'}
        </span>
      </p>
      {last && (
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={`${label} in the last 2 minutes`}>
          <path className="area" d={area} />
          <path className="line" d={line} />
        </svg>
      )}
    </section>
  );
}
