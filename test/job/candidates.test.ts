import { expect, test } from 'vitest';
import { bestOf } from '../../main/job/candidates.ts';
import { overlayOf } from '../support/repo.ts';

const tried = (distance: number | null, files: Record<string, string> = { 'a.py': 'x' }) => ({
  overlay: overlayOf(files),
  feedback: distance === null ? null : { green: distance === 0, report: '', distance },
  verdict: null,
});

test.each([
  ['the nearest to green', [3, 1, 2], 1],
  ['the latest of equals', [1, 1, 2], 1],
  ['an unchecked one over a red one', [1, null], 1],
  ['a green one over an unchecked one', [0, null], 0],
  ['a later red one over an unchecked one', [null, 9], 1],
])('the best is %s', (_, distances, index) => {
  const all = distances.map((distance) => tried(distance));
  expect(bestOf(all)).toBe(all[index]);
});

test('no change at all is never the best', () => {
  expect(bestOf([tried(0, {})])).toBeUndefined();
});
