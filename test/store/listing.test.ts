import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Store } from '../../main/store/store.ts';
import { stageOf } from '../../shared/listing.ts';
import { by, startRig } from '../controller/rig.ts';
import { FIX, FIXED_LINE } from '../support/example.ts';
import { tempHome } from '../support/repo.ts';

const QUEUED = {
  lane: 'implementation',
  execution: 'queued',
  verification: 'not_run',
  review: 'none',
  integration: 'none',
  objective: '',
  answer: null,
  step: null,
  ended_at: null,
};
const VERIFIED = { execution: 'finished', verification: 'passed', review: 'pending', ended_at: 1 };
const ACCEPTED = { ...VERIFIED, review: 'accepted' };

function storeWith(receipts, home = tempHome()) {
  const store = new Store(home);
  for (const receipt of receipts)
    store.jobs.add({ receipt: { ...QUEUED, ...receipt }, contract: {}, batch: 'b', work: {} }, 'twin');
  return store;
}

const ALL = { filter: 'all', search: '', offset: 0 };
const rowsOf = ({ listing }, query = {}) =>
  listing.list({ ...ALL, ...query }).rows.map(({ job, isBatch }) => (isBatch ? job.batch.id : job.id));
const jobsOf = ({ jobs }, query = {}) => jobs.list({ ...ALL, ...query }).jobs.map(({ id }) => id);

test.each([
  [VERIFIED, 'review'],
  [ACCEPTED, 'apply'],
  [{ ...ACCEPTED, review: 'repaired', execution: 'failed' }, 'apply'],
  [{ ...ACCEPTED, verification: 'unproved' }, 'apply'],
  [{ ...ACCEPTED, step: 'Checking the merged files' }, 'running'],
  [{ ...ACCEPTED, integration: 'conflict' }, 'conflict'],
  [{ ...ACCEPTED, integration: 'conflict', review: 'rejected' }, 'done'],
  [{ ...ACCEPTED, integration: 'conflict', redone_as: 'b' }, 'done'],
  [{ ...ACCEPTED, integration: 'conflict', branched: {} }, 'done'],
  [{ ...ACCEPTED, branched: {} }, 'done'],
  [{ ...ACCEPTED, integration: 'applied' }, 'done'],
  [{ ...ACCEPTED, integration: 'undone' }, 'done'],
  [{ ...ACCEPTED, lane: 'advisory', verification: 'not_run', answer: 'Yes' }, 'done'],
  [{ execution: 'cancelled' }, 'done'],
  [{ execution: 'interrupted' }, 'failed'],
  [{ step: 'Waiting for memory' }, 'queued'],
])('%j is at the stage %s', (receipt, stage) => expect(stageOf({ ...QUEUED, ...receipt })).toBe(stage));

test('lists what needs the user first, and leaves the filters of `jobs` as they were released', () => {
  const store = storeWith([
    { id: 'conflict', ...ACCEPTED, integration: 'conflict' },
    { id: 'review', ...VERIFIED },
    { id: 'apply', ...ACCEPTED },
    { id: 'running', execution: 'running' },
    { id: 'queued' },
    { id: 'applied', ...ACCEPTED, integration: 'applied' },
    { id: 'failed', execution: 'failed', ended_at: 1 },
    { id: 'cancelled', execution: 'cancelled', ended_at: 1 },
  ]);
  expect(rowsOf(store)).toEqual(['conflict', 'review', 'apply', 'running', 'queued', 'cancelled', 'failed', 'applied']);
  expect(rowsOf(store, { offset: 2, limit: 2 })).toEqual(['apply', 'running']);
  expect(['attention', 'done', 'failed'].map((filter) => rowsOf(store, { filter }))).toEqual([
    ['conflict', 'review', 'apply'],
    ['cancelled', 'applied'],
    ['failed'],
  ]);
  expect(['review', 'done', 'failed'].map((filter) => jobsOf(store, { filter }))).toEqual([
    ['review'],
    ['applied', 'apply', 'conflict'],
    ['cancelled', 'failed'],
  ]);
});

test('a batch is one row, in the place of its most pressing job, until the list is narrowed', () => {
  const batch = { id: 'b-1' };
  const store = storeWith([
    { id: 'first', batch, ...VERIFIED },
    { id: 'second', batch, objective: 'walrus' },
    { id: 'alone', execution: 'running' },
  ]);
  expect(rowsOf(store)).toEqual(['b-1', 'alone']);
  expect(store.listing.list(ALL)).toMatchObject({ total: 2, jobs: 3, rows: [{ stage: 'review' }, {}] });
  expect([rowsOf(store, { filter: 'attention' }), rowsOf(store, { search: 'walrus' })]).toEqual([
    ['first'],
    ['second'],
  ]);

  store.jobs.replace({ ...store.jobs.receipt('first'), review: 'rejected' });
  expect(rowsOf(store)).toEqual(['alone', 'b-1']);
  store.jobs.remove(['second']);
  expect(store.db.sql('SELECT count(*) FROM listing').pluck().get()).toBe(2);
});

test.each([
  ['timezone invoices', ['de']],
  ['INVOICES  timezone ', ['de']],
  ['überweisung', ['de']],
  ['u\u0308berweisung', ['de']],
  ['uberweisung', ['de']],
  ['STRASSE', ['el']],
  ['οδος', ['el']],
  ['привет', ['el']],
  ['時間', ['el']],
  ['100% _', ['el']],
  ['%', ['el']],
  ['timezone straße', []],
  ['"', []],
])('finds %s', (search, found) => {
  const store = storeWith([
    { id: 'de', objective: 'Überweisung: parse the timezone offset in invoices' },
    { id: 'el', objective: 'ΟΔΌΣΗΜΑ, Straße, ПРИВЕТ, 時間を直す, 100% of a_b' },
  ]);
  expect([rowsOf(store, { search }), jobsOf(store, { search })]).toEqual([found, found]);
});

test('any words of an objective find it, in any order and either case', async () => {
  const store = storeWith([{ id: 'a' }]);
  const word = fc.string({ unit: 'grapheme', minLength: 1 });
  const property = fc.property(fc.array(word, { minLength: 1, maxLength: 6 }), (words) => {
    store.jobs.replace({ ...QUEUED, id: 'a', objective: words.join(' ') });
    const typed = words.toReversed().join(' ');
    for (const search of [typed.toUpperCase(), typed.toLowerCase()]) expect(rowsOf(store, { search })).toEqual(['a']);
  });
  await fc.assert(property, { seed: 17, numRuns: 200 });
});

test('jobs that an earlier version stored are listed and found', () => {
  const home = tempHome();
  const { db } = storeWith([{ id: 'old', objective: 'Überweisung', ...ACCEPTED }], home);
  db.sql('DELETE FROM listing').run();
  db.close();
  expect(rowsOf(new Store(home), { filter: 'attention', search: 'überweisung' })).toEqual(['old']);
});

test('an accepted job is counted until it is applied, and a conflict until it is retried', async () => {
  const { run, decide, call, repo, read } = await startRig([FIX]);
  const job = await run();
  await decide(job);
  expect(await call('status')).toMatchObject({ awaiting_review: 0, to_apply: 1, conflicts: [] });

  writeFileSync(
    join(repo, 'clock.py'),
    read('clock.py').replace('        return moment', `        ${FIXED_LINE}  # mine`),
  );
  await expect(call('apply', { id: job.id, by })).rejects.toMatchObject({ reason: { code: 'conflict' } });
  expect(await call('status')).toMatchObject({ to_apply: 0, conflicts: [{ id: job.id }] });

  await call('pause', { paused: true });
  await call('retry', { id: job.id, by });
  expect(await call('status')).toMatchObject({ to_apply: 0, conflicts: [] });
});
