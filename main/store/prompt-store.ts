import type { StoredPrompt } from '../../shared/prompts.ts';
import type { Database } from './database.ts';

export class PromptStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(job: string, prompt: StoredPrompt): void {
    this.#db.sql('INSERT INTO prompts VALUES (?, ?, ?)').run(job, prompt.request, JSON.stringify(prompt));
  }

  /** All of a job's in order, or that of one request. Requests from before format 2 have none. */
  of(job: string, request?: number): StoredPrompt[] {
    return this.#db
      .sql<string>('SELECT body FROM prompts WHERE job = ? AND request = coalesce(?, request) ORDER BY request')
      .pluck()
      .all(job, request ?? null)
      .map((body) => JSON.parse(body));
  }

  bytesOf(job: string): number {
    return this.#db.sql<number>('SELECT total(octet_length(body)) FROM prompts WHERE job = ?').pluck().get(job) ?? 0;
  }
}
