import type { Database } from '../store/database.ts';
import type { CloudResponse, Facts, OwnCall, Place } from './logs/facts.ts';

/** Enough to make a commit cheap, and few enough that nobody waits long for the store. */
const BATCH_ROWS = 10_000;

const ADD_PART = `INSERT INTO parts (turn, thread, project, model, client) VALUES (?, ?, ?, ?, ?)
                  ON CONFLICT DO UPDATE SET client = client RETURNING id`;

// Of a response's copies the best is the main thread's, then the one with the most tokens, then a finished one.
const ADD_RESPONSE = `
  INSERT INTO responses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET (part, input, cached, written, output, reasoning, lower_bound, aside) =
    (iif(excluded.aside < aside, excluded.part, part), excluded.input, excluded.cached, excluded.written,
     excluded.output, excluded.reasoning, excluded.lower_bound, excluded.aside)
  WHERE (-excluded.aside, excluded.input + excluded.output, -excluded.lower_bound) > (-aside, input + output, -lower_bound)`;

const ADD_TALLY = 'INSERT OR IGNORE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)';

const isSamePlace = (a: Place, b: Place): boolean =>
  a.turn === b.turn && a.thread === b.thread && a.project === b.project && a.model === b.model;

/** Takes facts to the store in batches and in order. Any of them can be stored again with no effect. */
export class Recorder implements Facts {
  readonly #db: Database;
  #writes: (() => unknown)[] = [];
  #part: (Place & { id: number }) | null = null;
  #busyTurn: string | null = null;

  constructor(db: Database) {
    this.#db = db;
  }

  response(place: Place, response: CloudResponse): void {
    const { id, echo, at, input, cached, written, output, reasoning, lowerBound, aside } = response;
    const part = this.#partOf(place);
    const statement = this.#db.sql(id === null ? ADD_TALLY : ADD_RESPONSE);
    this.#later(() =>
      id === null
        ? statement.run(part.thread, echo, part.id, at, input, cached, written, output, reasoning)
        : statement.run(id, echo, part.id, at, input, cached, written, output, reasoning, +lowerBound, +aside),
    );
  }

  ownCall(turn: string, { id, certain, jobs }: OwnCall): void {
    this.write('INSERT OR IGNORE INTO own_calls VALUES (?, ?, ?, ?)', id, turn, +certain, JSON.stringify(jobs));
  }

  otherWork(turn: string): void {
    if (turn !== this.#busyTurn) this.write('INSERT OR IGNORE INTO other_work VALUES (?)', turn);
    this.#busyTurn = turn;
  }

  descent(thread: string, parent: string): void {
    if (thread !== parent) this.write('INSERT OR IGNORE INTO parents VALUES (?, ?)', thread, parent);
  }

  /** Never reaches the store ahead of the facts that came before it. */
  write(sql: string, ...values: unknown[]): void {
    this.#later(() => this.#db.sql(sql).run(...values));
  }

  flush(): void {
    if (this.#writes.length === 0) return;
    this.#db.transaction(() => {
      for (const write of this.#writes) write();
    });
    this.#writes = [];
  }

  #later(write: () => unknown): void {
    if (this.#writes.push(write) >= BATCH_ROWS) this.flush();
  }

  #partOf(place: Place): Place & { id: number } {
    if (this.#part && isSamePlace(this.#part, place)) return this.#part;
    const part = { ...place, id: 0 };
    const { turn, thread, project, model, client } = part;
    this.#part = part;
    this.#later(() => {
      part.id = this.#db
        .sql<number>(ADD_PART)
        .pluck()
        .get(turn, thread, project ?? '', model ?? '', client) as number;
    });
    return part;
  }
}
