import type { CloudClient, CloudSpend } from '../../shared/usage.ts';
import type { Database } from '../store/database.ts';
import type { Binding, LoggedCall, LoggedTurn } from './attribution.ts';
import { cloudTotal, QUARTER_HOUR_MS } from './spend.ts';

// What the ledger reads from usage.db.

export interface CloudSlice extends CloudSpend {
  turn: string;
  client: CloudClient;
  project: string | null;
  model: string | null;
  at: number;
  until: number;
}

export function readCloudSlices(db: Database): CloudSlice[] {
  return db
    .sql<CloudSlice>(`
      SELECT turn, client, nullif(project, '') AS project, nullif(model, '') AS model, sums.*
      FROM (
        SELECT part, min(at) AS at, max(at) AS until, count(*) AS requests, sum(lower_bound) AS incomplete_requests,
               sum(input) AS input_tokens, sum(cached) AS cached_input_tokens, sum(written) AS cache_write_tokens,
               sum(output) AS output_tokens, sum(reasoning) AS reasoning_tokens
        FROM counted GROUP BY part, counted.at / ${QUARTER_HOUR_MS}
      ) AS sums JOIN parts ON parts.id = part
      ORDER BY at`)
    .all();
}

export function readTurns(db: Database, slices: CloudSlice[]): LoggedTurn[] {
  const threads = new Map(
    db.sql<[string, string]>('SELECT turn, json_group_array(DISTINCT thread) FROM parts GROUP BY turn').raw().all(),
  );
  const busy = new Set(db.sql<string>('SELECT turn FROM other_work').pluck().all());
  return [...Map.groupBy(slices, ({ turn }) => turn)].map(([id, own]) => {
    const { client, project, at } = own[0] as CloudSlice;
    return {
      id,
      client,
      threads: JSON.parse(threads.get(id) ?? '[]'),
      project,
      started_at: at,
      ended_at: own.reduce((last, { until }) => Math.max(last, until), at),
      ...cloudTotal(own),
      didOtherWork: busy.has(id),
    };
  });
}

export function readOwnCalls(db: Database): LoggedCall[] {
  return db
    .sql<{ id: string; turn: string; certain: number; jobs: string }>('SELECT * FROM own_calls')
    .all()
    .map((call) => ({ ...call, certain: call.certain === 1, jobs: JSON.parse(call.jobs) }));
}

export function readBindings(db: Database): Map<string, Binding> {
  const rows = db.sql<{ turn: string; purpose: Binding['purpose']; jobs: string; mixed: number }>(
    'SELECT * FROM bindings',
  );
  return new Map(
    rows.all().map(({ turn, purpose, jobs, mixed }) => [turn, { purpose, jobs: JSON.parse(jobs), mixed: mixed === 1 }]),
  );
}

export function hasReadLogs(db: Database): boolean {
  return db.sql('SELECT 1 FROM files WHERE is_log').get() !== undefined;
}
