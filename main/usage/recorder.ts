import type { Database } from '../store/database.ts';
import type { CloudResponse, Facts, OwnCall, Place } from './logs/facts.ts';

/** Enough to make a commit cheap, and few enough that nobody waits long for the store. */
const BATCH_ROWS = 10_000;

const ADD_PART = `INSERT INTO parts (turn, thread, project, model, client) VALUES (?, ?, ?, ?, ?)
                  ON CONFLICT DO UPDATE SET client = client RETURNING id`;

// Of a response's copies the best is the main thread's, then the one with the most tokens, then a finished one.
const ADD_RESPONSE = `
  INSERT INTO responses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET (part, at, input, cached, written, output, reasoning, lower_bound, aside) =
    (iif(excluded.aside < aside, excluded.part, part), excluded.at, excluded.input, excluded.cached, excluded.written,
     excluded.output, excluded.reasoning, excluded.lower_bound, excluded.aside)
  WHERE (-excluded.aside, excluded.input + excluded.output, -excluded.lower_bound) > (-aside, input + output, -lower_bound)`;

const ADD_TALLY = 'INSERT OR IGNORE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)';

/** Its id is known once it is stored. */
type Part = Place & { id: number };

interface Pending {
  part: Part;
  response: CloudResponse;
}

const supersedes = (later: CloudResponse, earlier: CloudResponse): boolean =>
  later.aside === earlier.aside &&
  later.input >= earlier.input &&
  later.output >= earlier.output &&
  later.lowerBound <= earlier.lowerBound;

const isSamePlace = (a: Place, b: Place): boolean =>
  a.turn === b.turn && a.thread === b.thread && a.project === b.project && a.model === b.model;

/** Takes facts to the store in batches and in order. Any of them can be stored again with no effect. */
export class Recorder implements Facts {
  readonly #db: Database;
  #writes: (() => unknown)[] = [];
  #part: Part | null = null;
  #last: Pending | null = null;
  #busyTurn: string | null = null;

  constructor(db: Database) {
    this.#db = db;
  }

  response(place: Place, response: CloudResponse): void {
    const part = this.#partOf(place);
    const last = this.#last;
    // Claude Code repeats a response on the line of each of its blocks, and a write costs more than a line.
    if (
      response.id !== null &&
      last?.part === part &&
      last.response.id === response.id &&
      supersedes(response, last.response)
    ) {
      last.response = response;
      return;
    }
    const pending = { part, response };
    this.#last = pending;
    this.#later(() => this.#store(pending));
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
    this.#last = null;
  }

  #store({ part, response }: Pending): void {
    const { id, echo, at, input, cached, written, output, reasoning, lowerBound, aside } = response;
    const counts = [echo, part.id, at, input, cached, written, output, reasoning];
    if (id === null) this.#db.sql(ADD_TALLY).run(part.thread, ...counts);
    else this.#db.sql(ADD_RESPONSE).run(id, ...counts, +lowerBound, +aside);
  }

  #later(write: () => unknown): void {
    if (this.#writes.push(write) >= BATCH_ROWS) this.flush();
  }

  #partOf(place: Place): Part {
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
