import type { Parsed } from '../../shared/api.ts';
import { refuse } from '../../shared/fault.ts';
import { dayOf } from '../../shared/ledger.ts';
import type { CloudSpend, Dimension, Ledger, LedgerGroup, Turn } from '../../shared/usage.ts';
import type { Database } from '../store/database.ts';
import { agreementOf } from './agreement.ts';
import { attribute, type Records } from './attribution.ts';
import { costPerAccepted, savingsOf } from './balance.ts';
import { requireJob, selectTurns, turnsToBind } from './binding.ts';
import { type CloudSlice, hasReadLogs, readBindings, readCloudSlices, readOwnCalls, readTurns } from './cloud.ts';
import { readDealings, readJobs, readLocalSlices } from './local.ts';
import { cloudRows, groupRows, localRows } from './rows.ts';
import { cloudTotal, total } from './spend.ts';

const NOT_READ: CloudSpend = {
  requests: 0,
  incomplete_requests: 0,
  input_tokens: null,
  cached_input_tokens: null,
  output_tokens: null,
  cache_write_tokens: null,
  reasoning_tokens: null,
};

function startOfPeriod(days: number): number {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - days + 1).getTime();
}

/** The cloud's records and the jobs' side by side, for one call. */
export class Books {
  readonly #db: Database;
  readonly #store: Database;
  readonly #slices: CloudSlice[];
  readonly #records: Omit<Records, 'byHand'>;

  constructor(db: Database, store: Database) {
    this.#db = db;
    this.#store = store;
    this.#slices = readCloudSlices(db);
    this.#records = {
      turns: readTurns(db, this.#slices),
      calls: readOwnCalls(db),
      jobs: readJobs(store),
      dealings: readDealings(store),
    };
  }

  ledger({ days }: Parsed<'usage'>): Ledger {
    const { jobs } = this.#records;
    const turns = this.#attributed();
    const since = days === undefined ? null : startOfPeriod(days);
    const isWithin = ({ at }: { at: number }): boolean => at >= (since ?? 0);
    // The controller may have added a job since they were read.
    const local = readLocalSlices(this.#store).filter((slice) => isWithin(slice) && jobs.has(slice.job));
    const cloud = this.#slices.filter(isWithin);
    const rows = [...localRows(local, jobs), ...cloudRows(cloud, turns, jobs)].sort((a, b) =>
      a.day.localeCompare(b.day),
    );
    const isRead = this.#slices.length > 0 || hasReadLogs(this.#db);
    const by = (dimension: Dimension): LedgerGroup[] => groupRows(rows, dimension, total(isRead ? [] : [NOT_READ]));
    return {
      since: since === null ? null : dayOf(since),
      local: total(local),
      cloud: isRead ? cloudTotal(cloud) : NOT_READ,
      ...savingsOf(turns, jobs),
      per_accepted_job: costPerAccepted(turns, jobs),
      by: {
        day: by('day'),
        project: by('project'),
        model: by('model'),
        outcome: by('outcome'),
        account: by('account'),
      },
      rows,
      agreement: agreementOf(this.#db),
    };
  }

  turns({ job, unbound, limit }: Parsed<'turns'>): Turn[] {
    if (job) requireJob(this.#records.jobs, job);
    return this.#attributed()
      .filter((turn) => (!job || turn.jobs.includes(job)) && (!unbound || turn.purpose === null))
      .reverse()
      .slice(0, limit);
  }

  bind({ turns: names, purpose, jobs: ids, mixed }: Parsed<'bindTurns'>): Turn[] {
    const jobs = [...new Set(ids)].sort();
    return this.#change(names, (chosen, all) => {
      for (const { id } of turnsToBind(chosen, { purpose, jobs, mixed }, all, this.#records.jobs))
        this.#db
          .sql('INSERT OR REPLACE INTO bindings VALUES (?, ?, ?, ?)')
          .run(id, purpose, JSON.stringify(jobs), +mixed);
    });
  }

  unbind({ turns: names }: Parsed<'unbindTurns'>): Turn[] {
    return this.#change(names, (chosen) => {
      const shown = chosen.find(({ automatic }) => automatic);
      if (shown && !chosen.some(({ purpose, automatic }) => purpose && !automatic)) {
        const cause = `The log shows that turn ${shown.id} dealt with ${shown.jobs.join(', ')}.`;
        refuse('already-bound', cause, 'Only a binding made by hand can be undone.');
      }
      for (const { id } of chosen) this.#db.sql('DELETE FROM bindings WHERE turn = ?').run(id);
    });
  }

  #attributed(): Turn[] {
    return attribute({ ...this.#records, byHand: readBindings(this.#db) });
  }

  /** Returns the named turns as they are afterwards. */
  #change(names: string[], change: (chosen: Turn[], all: Turn[]) => void): Turn[] {
    this.#db.durably(() => {
      const all = this.#attributed();
      change(selectTurns(all, names), all);
    });
    return selectTurns(this.#attributed(), names);
  }
}
