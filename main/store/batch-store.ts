import type { Database } from './database.ts';

export interface Allowance {
  attempts: number;
  ms: number;
}

/** What the jobs of one submission may still spend. It is set once, so no later change of settings resets it. */
export class BatchStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  open(id: string, { attempts, ms }: Allowance): void {
    this.#db.sql('INSERT INTO batches VALUES (?, ?, ?)').run(id, attempts, Math.round(ms));
  }

  left(id: string): Allowance {
    return this.#db
      .sql('SELECT attempts_left AS attempts, ms_left AS ms FROM batches WHERE id = ?')
      .get(id) as unknown as Allowance;
  }

  removeUnused(): void {
    this.#db.sql('DELETE FROM batches WHERE id NOT IN (SELECT batch FROM jobs)').run();
  }

  spend(id: string, { attempts, ms }: Allowance): void {
    this.#db
      .sql('UPDATE batches SET attempts_left = attempts_left - ?, ms_left = ms_left - ? WHERE id = ?')
      .run(attempts, ms, id);
  }
}
