import type { JobEvent, LoggedEvent } from '../../shared/events.ts';
import type { Database } from './database.ts';

/** Which log this is, and how far it has come. It has no name until a controller has started on it. */
interface Position {
  name: string | null;
  seq: number;
}

const LAST_SEQ = 'max(last_deleted, (SELECT coalesce(max(seq), 0) FROM events))';

export class EventStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  append(job: string, event: JobEvent): LoggedEvent {
    const at = Date.now();
    const row = this.#db
      .sql(`INSERT INTO events VALUES ((SELECT ${LAST_SEQ} + 1 FROM event_log), ?, ?, ?)`)
      .run(job, at, JSON.stringify(event));
    return { seq: Number(row.lastInsertRowid), at, ...event };
  }

  of(job: string): LoggedEvent[] {
    return this.#db
      .sql<{ seq: number; at: number; body: string }>('SELECT seq, at, body FROM events WHERE job = ? ORDER BY seq')
      .all(job)
      .map(({ seq, at, body }) => ({ seq, at, ...JSON.parse(body) }));
  }

  /** When anything last happened to the job. */
  lastAt(job: string): number {
    return (
      this.#db.sql<number>('SELECT at FROM events WHERE job = ? ORDER BY seq DESC LIMIT 1').pluck().get(job) ?? Infinity
    );
  }

  position(): Position {
    return this.#db.sql<Position>(`SELECT name, ${LAST_SEQ} AS seq FROM event_log`).get() as Position;
  }

  rename(name: string): void {
    this.#db.durably(() => this.#db.sql('UPDATE event_log SET name = ?').run(name));
  }

  bytesOf(job: string): number {
    return this.#db.sql<number>('SELECT total(octet_length(body)) FROM events WHERE job = ?').pluck().get(job) ?? 0;
  }
}
