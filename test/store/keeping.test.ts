import { copyFileSync, globSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { claimCopies } from '../../main/controller/claims.ts';
import { collect } from '../../main/controller/retention.ts';
import { Journal } from '../../main/job/journal.ts';
import { createRepos } from '../../main/repo/index.ts';
import { Store } from '../../main/store/store.ts';
import { by, startRig } from '../controller/rig.ts';
import { releasedHome } from '../released/home.ts';
import { EXAMPLE, FIX } from '../support/example.ts';
import { writeFiles } from '../support/repo.ts';

const DAY_MS = 86_400_000;
const ASK = { lane: 'advisory', objective: 'Why?', checks: undefined };

const copiesIn = (home) => globSync('repo/objects/*/*', { cwd: home.dir }).sort();
const storeOf = (home) => join(home.dir, 'store.db');

/** The daily collection as it would run in so many days, on a home whose controller has stopped. */
async function collectIn(home, days: number) {
  const store = new Store(home);
  const services = { home, store, repos: createRepos(home), journal: new Journal(store) };
  try {
    claimCopies(services);
    await collect(services, Date.now() + days * DAY_MS);
  } finally {
    store.db.close();
  }
}

/** Overwrites the first page of a table or an index. */
function spoil(file: string, name: string) {
  const db = new Sqlite(file);
  const page = db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(name);
  db.close();
  writeFileSync(file, readFileSync(file).fill(0xff, (page - 1) * 4096, page * 4096));
}

async function withAppliedJob() {
  const rig = await startRig(({ prompt }) => (prompt.includes('Why?') ? 'Because.' : FIX));
  const { home } = rig.user;
  await rig.run(ASK);
  await rig.restart(() => copyFileSync(storeOf(home), `${storeOf(home)}.older`));
  const { receipt: job } = await rig.decide(await rig.run(), { apply: true });
  const findings = async () => (await rig.call('doctor', {})).filter(({ topic }) => topic === 'store');
  return { ...rig, home, job, findings };
}

test.for([
  ['missing', () => {}],
  ['empty', (file) => writeFileSync(file, '')],
  ['an older copy', (file) => copyFileSync(`${file}.older`, file)],
  [
    "another home's",
    async (file) => {
      const other = await withAppliedJob();
      await other.restart(() => copyFileSync(storeOf(other.home), file));
    },
  ],
])('a store that is %s frees nothing, now or later, and the old one undoes again', async ([, replace]) => {
  const { home, job, restart, run, call, read, findings } = await withAppliedJob();
  const [file, copies] = [storeOf(home), copiesIn(home)];
  expect(await findings()).toMatchObject([{ state: 'ok' }]);

  await restart(async () => {
    renameSync(file, `${file}.away`);
    await replace(file);
    await collectIn(home, 100);
  });
  const asked = [await run(ASK), await run(ASK), await run(ASK), await run(ASK)];
  await call('delete', { ids: [asked[0].id], by });
  await restart(() => collectIn(home, 200));
  expect(copiesIn(home)).toEqual(expect.arrayContaining(copies));
  expect(await findings()).toMatchObject([
    { state: 'missing', remedy: expect.stringContaining('put the old store back') },
  ]);

  await restart(() => renameSync(`${file}.away`, file));
  await call('undo', { id: job.id, by });
  expect(read('clock.py')).toBe(EXAMPLE['clock.py']);
});

test('a store that is moved from under its controller is whole, and no trace is left once it is back', async () => {
  const { home, job, restart, call, findings } = await withAppliedJob();
  const file = storeOf(home);
  renameSync(file, `${file}.away`);
  expect(await findings()).toMatchObject([{ state: 'missing' }]);
  await restart();
  await restart(() => renameSync(`${file}.away`, file));
  expect(await findings()).toMatchObject([{ state: 'ok' }]);
  expect((await call('undo', { id: job.id, by })).integration).toBe('undone');
});

test("the doctor's remedy gives up the files of a lost store", async () => {
  const { home, restart, findings } = await withAppliedJob();
  await restart(() => rmSync(storeOf(home)));
  const [{ remedy }] = await findings();
  rmSync(/remove (.*)/.exec(remedy)[1]);
  await restart(() => collectIn(home, 0));
  expect([copiesIn(home), await findings()]).toMatchObject([[], [{ state: 'ok' }]]);
});

test('a released home loses nothing if its store is gone at the upgrade, and is collected once it is back', async () => {
  const { user, cli, json, said, returned } = await releasedHome('');
  const [file, copies] = [storeOf(user.home), copiesIn(user.home)];
  renameSync(file, `${file}.away`);
  await collectIn(user.home, 100);
  expect(copiesIn(user.home)).toEqual(copies);

  renameSync(`${file}.away`, file);
  await collectIn(user.home, 100);
  expect(copiesIn(user.home).length).toBeLessThan(copies.length);
  expect(await json('doctor')).toContainEqual(expect.objectContaining({ topic: 'store', state: 'ok' }));
  await cli('undo', said.ids.applied);
  expect(returned('applied')).toBe(0);
});

test.for([
  ['its header', 'store.db', (file) => writeFileSync(file, readFileSync(file).fill(1, 0, 100))],
  [
    'its second half',
    'store.db',
    (file) => writeFileSync(file, readFileSync(file).subarray(0, statSync(file).size / 2)),
  ],
  ['its jobs', 'store.db', (file) => spoil(file, 'jobs')],
  ['an index', 'store.db', (file) => spoil(file, 'jobs_by_twin')],
  ['its events', 'store.db', (file) => spoil(file, 'events')],
  ['its requests', 'store.db', (file) => spoil(file, 'requests')],
  ['its responses', 'usage.db', (file) => spoil(file, 'responses')],
])('with damage to %s, the doctor names %s', async ([, name, damage]) => {
  const { user, cli } = await releasedHome('');
  const [file, copies] = [join(user.home.dir, name), copiesIn(user.home)];
  damage(file);
  if (name === 'store.db') await collectIn(user.home, 100).catch(() => {});
  expect(copiesIn(user.home)).toEqual(copies);
  const { status, json } = await cli('doctor', '--json');
  expect([status, json.filter(({ topic }) => topic === 'store')]).toMatchObject([
    1,
    [
      {
        state: 'missing',
        message: expect.stringContaining(`${file} is damaged`),
        remedy: expect.stringContaining('backup'),
      },
    ],
  ]);
});

test('the doctor names a job whose undo has lost its files', async () => {
  const { home, job, findings } = await withAppliedJob();
  rmSync(join(home.dir, 'repo', 'objects'), { recursive: true });
  expect(await findings()).toMatchObject([{ state: 'missing', message: expect.stringContaining(job.id) }]);
});

test('answers and undone jobs expire, counted from what last happened to them', async () => {
  const { home, repo, job, run, decide, submit, call, restart, receipt } = await withAppliedJob();
  writeFiles(repo, { 'notes.txt': 'only an answer saw this' });
  const answer = (await decide(await run(ASK))).receipt;
  rmSync(join(repo, 'notes.txt'));
  await restart(() => collectIn(home, 29));
  expect(copiesIn(home).map((path) => readFileSync(join(home.dir, path), 'utf8'))).toContain('only an answer saw this');

  await restart(() => collectIn(home, 31));
  expect(copiesIn(home)).toHaveLength(2);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 40 * DAY_MS);
  await call('undo', { id: job.id, by }).finally(() => clock.mockRestore());
  await restart(() => collectIn(home, 69));
  expect((await call('diff', job)).files).toHaveLength(1);
  await restart(() => collectIn(home, 71));
  expect(copiesIn(home)).toEqual([]);
  expect(await receipt(answer)).toMatchObject({ answer: 'Because.' });

  const expired = { reason: { code: 'expired' } };
  await expect(call('apply', { id: job.id, by })).rejects.toMatchObject(expired);
  await expect(submit({ after: [job.id] })).rejects.toMatchObject(expired);
  await expect(call('retry', { id: job.id, by, note: 'Again' })).rejects.toMatchObject(expired);
  expect(await call('retry', { id: job.id, by })).toMatchObject({ retry_of: job.id });
});
