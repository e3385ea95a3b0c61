import { expect, test } from 'vitest';
import { Workspace } from '../../main/agent/workspace.ts';
import { sortChanges } from '../../main/strategies/shell/scratch.ts';
import { snapshotOf } from '../support/repo.ts';

const NESTED = ['setup.py', 'src/a.py', 'src/b.py', 'README.md', 'output/format.py'];
const FLAT = ['calc.go', 'calc_test.go', 'cmd/main.go'];

async function kept(existing: string[], added: string[], removed: string[] = [], checksFolder?: string) {
  const snapshot = await snapshotOf(Object.fromEntries(existing.map((path) => [path, 'old'])));
  const changed = new Map([
    ...added.map((path) => [path, { mode: 'file', size: 9 }]),
    ...removed.map((p) => [p, null]),
  ]);
  return (await sortChanges(changed, new Workspace(snapshot, () => false), snapshot, checksFolder)).kept;
}

test('new modules, tests and documents are kept', async () => {
  const nested = ['src/debug.py', 'tests/test_issue_12.py', 'output/new.py', 'CHANGELOG.md', 'Makefile', 'new/x.py'];
  expect(await kept(NESTED, nested)).toEqual(nested);
  const flat = ['parse.go', 'parse_test.go', 'fixtures.go', 'template.go'];
  expect(await kept(FLAT, flat)).toEqual(flat);
});

test('backups, scratch and strays at the top are not', async () => {
  const backups = ['src/a.py.bak', 'src/a.py.orig', 'src/a.py-e', 'src/a.py~', 'src/sedAb12Cd', 'src/a.egg-info/PKG'];
  expect(await kept(NESTED, [...backups, 'repro.py', 'out.txt', 'anything.py', 'tmp/a.py'])).toEqual([]);
  expect(await kept(FLAT, ['repro_test.go', 'debug.go', 't.go', 'test_fix.py'])).toEqual([]);
});

test('a file that was moved to the top is kept, even with an edit', async () => {
  expect(await kept(NESTED, ['a.py'], ['src/a.py'])).toEqual(['src/a.py', 'a.py']);
});

test("the checks' folder is a top too", async () => {
  const inside = (paths: string[]) => paths.map((path) => `api/${path}`);
  const added = inside(['repro.py', 'out.txt', 'anything.py', 'tmp/a.py', 'src/c.py', 'output/new.py']);
  expect(await kept(inside(NESTED), added, [], 'api')).toEqual(inside(['src/c.py', 'output/new.py']));
  expect(await kept([...inside(FLAT), 'a/b.go'], inside(['parse.go']), [], 'api')).toEqual(['api/parse.go']);
});
