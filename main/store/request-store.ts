import type { Totals } from '../../shared/api.ts';
import type { ReplyEnd } from '../../shared/events.ts';
import type { TokenCounts } from '../../shared/models.ts';
import type { Usage } from '../../shared/receipt.ts';
import type { Database } from './database.ts';

const COUNTERS = ['input_tokens', 'cached_input_tokens', 'output_tokens', 'inference_ms'];
const WHOLE_SUMS = COUNTERS.map((name) => `iif(count(${name}) = count(*), total(${name}), NULL) AS ${name}`).join();
const KNOWN_SUMS = COUNTERS.map((name) => `iif(count(*) = 0, 0, sum(${name})) AS ${name}`).join();

/** An intent before each model request, and a receipt after it. */
export class RequestStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns the request's number within its job. */
  intend(job: string, model: string, promptHash: string): number {
    const number = this.usageOf(job).requests + 1;
    this.#db
      .sql('INSERT INTO requests (job, number, sent_at, model, prompt_hash) VALUES (?, ?, ?, ?, ?)')
      .run(job, number, Date.now(), model, promptHash);
    return number;
  }

  conclude(job: string, number: number, ending: ReplyEnd, usage: TokenCounts, inferenceMs: number): void {
    this.#db
      .sql(`UPDATE requests SET ending = ?, input_tokens = ?, cached_input_tokens = ?, output_tokens = ?, inference_ms = ?
            WHERE job = ? AND number = ?`)
      .run(ending, usage.input_tokens, usage.cached_input_tokens, usage.output_tokens, inferenceMs, job, number);
  }

  hasOpenIntent(job: string): boolean {
    return this.#db.sql('SELECT 1 FROM requests WHERE job = ? AND ending IS NULL').get(job) !== undefined;
  }

  usageOf(job: string): Usage {
    return this.#db
      .sql<Usage>(`SELECT count(*) AS requests, ${WHOLE_SUMS} FROM requests WHERE job = ?`)
      .get(job) as Usage;
  }

  /** A request that is still being answered is not counted yet. */
  totalsSince(since: number): Totals {
    return this.#db
      .sql<Totals>(`SELECT count(*) AS requests, ${KNOWN_SUMS}, count(*) - count(input_tokens + output_tokens) AS unknown_requests
                    FROM requests WHERE sent_at >= ? AND (ending IS NOT NULL OR job NOT IN (SELECT id FROM jobs WHERE rank = 1))`)
      .get(since) as Totals;
  }
}
