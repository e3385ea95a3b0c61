import type { Parsed } from '../../shared/api.ts';
import { FILTERS, type ListingResults, STAGES, type Stage, stageOf } from '../../shared/listing.ts';
import type { Receipt } from '../../shared/receipt.ts';
import type { Database } from './database.ts';

/** One spelling for a text in any case and with any accents. SQLite's own folding stops at ASCII. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .toUpperCase()
    .replace(/[\u0300-\u036f]/g, '');
}

/** The value of `:terms` for a search. */
export function termsOf(search: string): string {
  return JSON.stringify([...new Set(fold(search).split(/\s+/).filter(Boolean))]);
}

/** Holds for a row of `listing` that has each of `:terms`, in any order. */
export const MATCHES = `NOT EXISTS (
  WITH terms AS MATERIALIZED (SELECT value FROM json_each(:terms)) SELECT 1 FROM terms WHERE instr(words, value) = 0)`;

const numberOf = (stage: Stage): number => STAGES.indexOf(stage);

/** A narrow row for each job, made from its receipt, so that ten thousand are sorted and searched without reading one. */
export class ListingStore {
  readonly #db: Database;

  /** Fills in the jobs that an earlier version stored. */
  constructor(db: Database) {
    this.#db = db;
    const lacking = db.sql<string>('SELECT id FROM jobs WHERE seq NOT IN (SELECT seq FROM listing)').pluck().all();
    const receipt = db.sql<string>('SELECT receipt FROM jobs WHERE id = ?').pluck();
    if (lacking.length === 0) return;
    db.transaction(() => {
      for (const id of lacking) this.update(JSON.parse(receipt.get(id) as string));
    });
  }

  /** For the job store alone, whenever it writes a receipt. */
  update(receipt: Receipt): void {
    const { id, objective, repo, name, model, batch } = receipt;
    const words = fold([id, objective, repo, name, model?.name, batch?.id].join(' '));
    this.#db
      .sql('INSERT OR REPLACE INTO listing SELECT seq, ?, ?, ? FROM jobs WHERE id = ?')
      .run(batch?.id ?? id, numberOf(stageOf(receipt)), words, id);
  }

  list({ filter, search, offset, limit = -1 }: Parsed<'listing'>): ListingResults['listing'] {
    const terms = termsOf(search);
    const isWhole = filter === 'all' && terms === '[]';
    const stages = (FILTERS[filter] as readonly Stage[]).map(numberOf).join(', ');
    const rows = isWhole
      ? 'SELECT max(seq) AS seq, min(stage) AS stage, count(*) AS jobs FROM listing GROUP BY batch_or_job'
      : `SELECT seq, stage, 1 AS jobs FROM listing WHERE stage IN (${stages}) ${terms === '[]' ? '' : `AND ${MATCHES}`}`;
    const order = `ORDER BY min(stage, ${numberOf('done')}), seq DESC`;
    const page = this.#db.sql<{ receipt: string; stage: number }>(
      `SELECT receipt, stage FROM (SELECT * FROM (${rows}) ${order} LIMIT :limit OFFSET :offset)
       CROSS JOIN jobs USING (seq) ${order}`,
    );
    const counts = this.#db.sql<{ total: number; jobs: number }>(
      `SELECT count(*) AS total, coalesce(sum(jobs), 0) AS jobs FROM (${rows})`,
    );
    return {
      total: 0,
      jobs: 0,
      ...counts.get({ terms }),
      rows: page.all({ terms, limit, offset }).map(({ receipt, stage }) => {
        const job: Receipt = JSON.parse(receipt);
        return { job, isBatch: isWhole && job.batch !== undefined, stage: STAGES[stage] as Stage };
      }),
    };
  }

  count(stage: Stage): number {
    return this.#db.sql<number>('SELECT count(*) FROM listing WHERE stage = ?').pluck().get(numberOf(stage)) ?? 0;
  }

  /** The newest first. */
  receipts(stage: Stage): Receipt[] {
    return this.#db
      .sql<string>('SELECT receipt FROM listing CROSS JOIN jobs USING (seq) WHERE stage = ? ORDER BY seq DESC')
      .pluck()
      .all(numberOf(stage))
      .map((receipt) => JSON.parse(receipt));
  }
}
