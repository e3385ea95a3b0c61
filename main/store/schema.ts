/** Append only: a store that a release wrote must open in every later one. */
export const migrations = [
  `
  CREATE TABLE jobs (
    seq       INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    batch     TEXT NOT NULL,
    twin      TEXT NOT NULL,
    execution TEXT AS (receipt ->> 'execution') STORED,
    review    TEXT AS (receipt ->> 'review') STORED,
    ended_at  INTEGER AS (receipt ->> 'ended_at') STORED,
    failed    INTEGER AS (ended_at IS NOT NULL AND receipt ->> 'verification' != 'passed' AND receipt ->> 'answer' IS NULL) STORED,
    rank      INTEGER AS (CASE WHEN review = 'pending' THEN 0 WHEN execution = 'running' THEN 1
                               WHEN execution = 'queued' THEN 2 ELSE 3 END) STORED,
    words     TEXT AS (concat_ws(' ', id, receipt ->> 'objective', receipt ->> 'repo', receipt ->> 'name',
                                 receipt ->> '$.model.name')) STORED,
    receipt   TEXT NOT NULL,
    contract  TEXT NOT NULL,
    work      TEXT NOT NULL
  );
  CREATE INDEX jobs_in_order ON jobs (rank, seq DESC, failed, words);
  CREATE INDEX jobs_by_end ON jobs (ended_at);
  CREATE INDEX jobs_by_twin ON jobs (twin);
  CREATE TRIGGER contracts_are_frozen BEFORE UPDATE OF contract ON jobs
    BEGIN SELECT RAISE(ABORT, 'a contract cannot change'); END;

  CREATE TABLE batches (
    id            TEXT PRIMARY KEY,
    attempts_left INTEGER NOT NULL,
    ms_left       INTEGER NOT NULL
  );

  CREATE TABLE events (
    seq  INTEGER PRIMARY KEY,
    job  TEXT NOT NULL REFERENCES jobs (id),
    at   INTEGER NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX events_by_job ON events (job);
  CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'the event log is append-only'); END;
  CREATE TRIGGER events_are_not_removed BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'the event log is append-only'); END;

  -- A row is the intent; its last five columns are the receipt.
  CREATE TABLE requests (
    job                 TEXT NOT NULL REFERENCES jobs (id),
    number              INTEGER NOT NULL,
    sent_at             INTEGER NOT NULL,
    model               TEXT NOT NULL,
    prompt_hash         TEXT NOT NULL,
    ending              TEXT,
    input_tokens        INTEGER,
    cached_input_tokens INTEGER,
    output_tokens       INTEGER,
    inference_ms        INTEGER,
    PRIMARY KEY (job, number)
  ) WITHOUT ROWID;

  CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  `,
  `
  -- One row. The name tells this store from any other, and no event takes the number of one that was deleted.
  CREATE TABLE event_log (name TEXT, last_deleted INTEGER NOT NULL);
  INSERT INTO event_log VALUES (NULL, 0);

  -- Each holds only what it adds to the prompt before it.
  CREATE TABLE prompts (
    job     TEXT NOT NULL REFERENCES jobs (id),
    request INTEGER NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (job, request)
  );

  -- Events go only with their job, and then all of them.
  DROP TRIGGER events_are_not_removed;
  CREATE TRIGGER events_are_not_removed BEFORE DELETE ON events WHEN OLD.job IN (SELECT id FROM jobs)
    BEGIN SELECT RAISE(ABORT, 'the event log is append-only'); END;
  CREATE TRIGGER records_go_with_their_job AFTER DELETE ON jobs BEGIN
    UPDATE event_log SET last_deleted = max(last_deleted, (SELECT coalesce(max(seq), 0) FROM events WHERE job = OLD.id));
    DELETE FROM events WHERE job = OLD.id;
    DELETE FROM requests WHERE job = OLD.id;
    DELETE FROM prompts WHERE job = OLD.id;
  END;

  -- An unproved job has not failed.
  DROP INDEX jobs_in_order;
  ALTER TABLE jobs DROP COLUMN failed;
  ALTER TABLE jobs ADD COLUMN failed INTEGER AS (
    ended_at IS NOT NULL AND receipt ->> 'verification' NOT IN ('passed', 'unproved') AND receipt ->> 'answer' IS NULL);
  CREATE INDEX jobs_in_order ON jobs (rank, seq DESC, failed, words);
  `,
  `
  -- Made from the receipts, and filled in again on opening wherever it lacks a job.
  CREATE TABLE listing (
    seq          INTEGER PRIMARY KEY REFERENCES jobs (seq) ON DELETE CASCADE,
    batch_or_job TEXT NOT NULL,
    stage        INTEGER NOT NULL,
    words        TEXT NOT NULL
  );
  CREATE INDEX listing_by_batch ON listing (batch_or_job, stage);
  CREATE INDEX listing_by_stage ON listing (stage);

  DROP INDEX jobs_in_order;
  ALTER TABLE jobs DROP COLUMN words;
  CREATE INDEX jobs_in_order ON jobs (rank, seq DESC, failed);
  `,
];
