import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../main/store/database.ts';
import { Store } from '../../main/store/store.ts';
import { tempFolder, tempHome } from '../support/repo.ts';

function storeWith(...receipts) {
  const store = new Store(tempHome());
  for (const receipt of receipts) {
    const whole = {
      execution: 'queued',
      verification: 'not_run',
      review: 'none',
      objective: '',
      ended_at: null,
      ...receipt,
    };
    store.jobs.add({ receipt: whole, contract: {}, batch: 'b', work: {} }, 'twin');
  }
  return store;
}

test('two identical events stay two, and neither events nor contracts can change', () => {
  const { events, db } = storeWith({ id: 'a' });
  events.append('a', { type: 'note', message: 'same' });
  events.append('a', { type: 'note', message: 'same' });
  expect(events.of('a').map(({ seq }) => seq)).toEqual([1, 2]);
  expect(() => db.sql("UPDATE events SET body = '{}'").run()).toThrow('append-only');
  expect(() => db.sql('DELETE FROM events').run()).toThrow('append-only');
  expect(() => db.sql("UPDATE jobs SET contract = '[]'").run()).toThrow('cannot change');
});

test('a job’s total is unknown when any part is, and the counters say what they lack', () => {
  const { requests } = storeWith({ id: 'a' });
  requests.conclude(
    'a',
    requests.intend('a', 'm', 'x'),
    'stop',
    { input_tokens: 7, cached_input_tokens: null, output_tokens: 3 },
    20,
  );
  expect(requests.usageOf('a')).toEqual({
    requests: 1,
    input_tokens: 7,
    cached_input_tokens: null,
    output_tokens: 3,
    inference_ms: 20,
  });
  requests.intend('a', 'm', 'y');
  expect(requests.usageOf('a')).toMatchObject({ requests: 2, input_tokens: null, output_tokens: null });
  expect(requests.totalsSince(0)).toMatchObject({
    requests: 2,
    input_tokens: 7,
    cached_input_tokens: null,
    unknown_requests: 1,
  });
});

test('lists what needs the user first, and searches for text as text', () => {
  const { jobs } = storeWith(
    { id: 'review', execution: 'finished', verification: 'passed', review: 'pending', ended_at: 1 },
    { id: 'running', execution: 'running' },
    { id: 'queued', objective: '100% of it' },
    { id: 'failed', execution: 'failed', ended_at: 2, objective: '100 of them' },
    { id: 'done', execution: 'finished', verification: 'passed', review: 'accepted', ended_at: 3 },
  );
  const ids = (query) => jobs.list({ filter: 'all', search: '', offset: 0, ...query }).jobs.map(({ id }) => id);
  expect(ids({})).toEqual(['review', 'running', 'queued', 'done', 'failed']);
  expect(ids({ offset: 1, limit: 2 })).toEqual(['running', 'queued']);
  expect([ids({ filter: 'failed' }), ids({ filter: 'done' })]).toEqual([['failed'], ['done']]);
  expect(ids({ search: '100%' })).toEqual(['queued']);
});

test('migrates an older store, and refuses a newer one untouched', () => {
  const file = join(tempFolder(), 'some.db');
  const steps = ['CREATE TABLE t (a); INSERT INTO t VALUES (1)', 'ALTER TABLE t ADD b DEFAULT 2'];
  openDatabase(file, steps.slice(0, 1)).close();
  const db = openDatabase(file, steps);
  expect(db.sql('SELECT * FROM t').all()).toEqual([{ a: 1, b: 2 }]);
  db.close();

  const before = readFileSync(file);
  expect(() => openDatabase(file, steps.slice(0, 1))).toThrow('newer Understudy');
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('names a damaged store', () => {
  const file = join(tempFolder(), 'some.db');
  writeFileSync(file, 'not a database, but long enough to be read as one');
  expect(() => openDatabase(file, [])).toThrow(`${file} is damaged`);
});
