import { expect, test } from 'vitest';
import { sha256 } from '../../main/platform/hash.ts';
import { withRenames } from '../../main/repo/renames.ts';

const numbered = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => `line ${from + index}\n`).join('');

/** What becomes of deleting the first files and creating the second. */
function movesOf(deleted: Record<string, string>, created: Record<string, string>) {
  const texts = new Map([...Object.values(deleted), ...Object.values(created)].map((text) => [sha256(text), text]));
  const entry = (text: string) => ({ hash: sha256(text), mode: 'file' as const, size: text.length });
  const changes = [
    ...Object.entries(deleted).map(([path, text]) => ({ path, before: entry(text), after: null })),
    ...Object.entries(created).map(([path, text]) => ({ path, before: null, after: entry(text) })),
  ];
  const moves = withRenames({ get: (hash) => Buffer.from(texts.get(hash)) }, changes);
  return moves.map(({ old_path, path }) => (old_path ? `${old_path} > ${path}` : path));
}

test.for([
  ['half alike is a rename', { a: numbered(10, 20) }, { b: numbered(15, 25) }, ['a > b']],
  ['less is not', { a: numbered(10, 20) }, { b: numbered(16, 26) }, ['a', 'b']],
  ['the likest wins', { a: numbered(10, 20) }, { b: numbered(12, 22), c: numbered(11, 21) }, ['b', 'a > c']],
  [
    'of equals, the namesake',
    { 'x/a': 'same', 'x/b': 'same' },
    { 'y/b': 'same', 'y/a': 'same' },
    ['x/b > y/b', 'x/a > y/a'],
  ],
  ['an empty file only keeps its name', { 'x/a': '', b: '' }, { 'y/a': '', c: '' }, ['b', 'x/a > y/a', 'c']],
  [
    'a binary file only keeps its bytes',
    { a: '\0a\nb\n', b: '\0c\nd\n' },
    { c: '\0a\nb\n', d: '\0c\ne\n' },
    ['b', 'a > c', 'd'],
  ],
] as const)('%s', ([, deleted, created, expected]) => {
  expect(movesOf(deleted, created)).toEqual(expected);
});

test('a large folder that moves is all renames', () => {
  const folder = (name: string) =>
    Object.fromEntries(Array.from({ length: 80 }, (_, at) => [`${name}/${at}`, numbered(at * 9, at * 9 + 9) + name]));
  expect(movesOf(folder('old'), folder('new'))).toEqual(Array.from({ length: 80 }, (_, at) => `old/${at} > new/${at}`));
});
