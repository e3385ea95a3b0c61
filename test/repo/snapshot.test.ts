import { expect, test } from 'vitest';
import { snapshotOf } from '../support/repo.ts';

test('holds the files that git would add', async () => {
  const snapshot = await snapshotOf({ 'a/b.txt': 'b', '.gitignore': '*.log', 'x.log': '', '.env': 'A=1' });
  expect([...snapshot.files.keys()]).toEqual(['.gitignore', 'a/b.txt']);
  expect(String(await snapshot.read('a/b.txt'))).toBe('b');
  expect(await snapshot.barred('y.log')).toBe('git ignores it');
  expect(await snapshot.barred('a/new.txt')).toBeNull();
});
