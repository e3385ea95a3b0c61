import type { JobEvent, LoggedEvent } from '../../shared/events.ts';
import type { Database } from './database.ts';

export class EventStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  append(job: string, event: JobEvent): LoggedEvent {
    const at = Date.now();
    const row = this.#db.sql('INSERT INTO events (job, at, body) VALUES (?, ?, ?)').run(job, at, JSON.stringify(event));
    return { seq: Number(row.lastInsertRowid), at, ...event };
  }

  of(job: string): LoggedEvent[] {
    return this.#db
      .sql<{ seq: number; at: number; body: string }>('SELECT seq, at, body FROM events WHERE job = ? ORDER BY seq')
      .all(job)
      .map(({ seq, at, body }) => ({ seq, at, ...JSON.parse(body) }));
  }

  bytesOf(job: string): number {
    return this.#db.sql<number>('SELECT total(octet_length(body)) FROM events WHERE job = ?').pluck().get(job) ?? 0;
  }
}
