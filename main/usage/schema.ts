import { join } from 'node:path';
import type { Home } from '../platform/home.ts';
import { type Database, openDatabase } from '../store/database.ts';

const COUNTS = 'part, at, input, cached, written, output, reasoning';
const COUNT_COLUMNS = COUNTS.replace(/\w+/g, '$& INTEGER');

/** The format of usage.db. Append only, like the main store's. */
const migrations = [
  `
  -- Folders that the user has agreed to have read whenever the ledger is opened.
  CREATE TABLE folders (path TEXT PRIMARY KEY) WITHOUT ROWID;

  CREATE TABLE files (
    path TEXT PRIMARY KEY, size INTEGER NOT NULL, modified REAL NOT NULL, is_log INTEGER NOT NULL, bookmark TEXT NOT NULL
  );

  -- One thread's share of a turn, with one model in one folder. An unknown one is ''.
  CREATE TABLE parts (
    id INTEGER PRIMARY KEY, turn TEXT NOT NULL, thread TEXT NOT NULL, project TEXT NOT NULL, model TEXT NOT NULL,
    client TEXT NOT NULL,
    UNIQUE (turn, thread, project, model)
  );

  CREATE TABLE responses (
    id TEXT PRIMARY KEY, echo TEXT, ${COUNT_COLUMNS}, lower_bound INTEGER NOT NULL, aside INTEGER NOT NULL
  ) WITHOUT ROWID;

  -- Responses known only from a running total. A fork replays its parent's, and files come in any order.
  CREATE TABLE tallies (thread TEXT, echo TEXT, ${COUNT_COLUMNS}, PRIMARY KEY (thread, echo)) WITHOUT ROWID;
  CREATE TABLE parents (thread TEXT PRIMARY KEY, parent TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE own_calls (
    id TEXT, turn TEXT, certain INTEGER NOT NULL, jobs TEXT NOT NULL, PRIMARY KEY (id, turn, jobs)
  ) WITHOUT ROWID;
  CREATE TABLE other_work (turn TEXT PRIMARY KEY) WITHOUT ROWID;

  -- Only those made by hand: the others follow from the logs and the jobs.
  CREATE TABLE bindings (turn TEXT PRIMARY KEY, purpose TEXT NOT NULL, jobs TEXT NOT NULL, mixed INTEGER NOT NULL) WITHOUT ROWID;

  CREATE VIEW families AS
    WITH RECURSIVE ancestry (thread, root, depth) AS (
      SELECT DISTINCT thread, thread, 0 FROM parts
      UNION ALL
      SELECT ancestry.thread, parent, depth + 1 FROM ancestry JOIN parents ON parents.thread = root WHERE depth < 100
    )
    SELECT thread, root, max(depth) AS depth FROM ancestry GROUP BY thread;

  -- Every response once. Of a family's equal tallies the eldest thread's counts, unless a record has it too.
  CREATE VIEW counted AS
    SELECT ${COUNTS}, lower_bound FROM responses
    UNION ALL
    SELECT ${COUNTS}, 0
    FROM (SELECT tallies.*, root, min(depth) FROM tallies JOIN families USING (thread) GROUP BY root, echo)
    WHERE root || ' ' || echo NOT IN (
      SELECT root || ' ' || echo FROM responses JOIN parts ON parts.id = part JOIN families USING (thread) WHERE echo NOT NULL
    );
  `,
  `
  -- Claude Code's logs are read again from their start, for the tokens of advisors. Nothing is counted twice.
  UPDATE files SET size = -1, bookmark = 'null' WHERE bookmark ->> '$.memory.client' = 'claude-code';
  `,
];

export function openUsage(home: Home): Database {
  return openDatabase(join(home.dir, 'usage.db'), migrations);
}
