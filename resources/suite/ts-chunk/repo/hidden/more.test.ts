import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chunk } from '../chunk.ts';

test('exact fit', () => {
  assert.deepEqual(chunk([1, 2, 3, 4], 2), [[1, 2], [3, 4]]);
});

test('nothing', () => {
  assert.deepEqual(chunk([], 3), []);
});

test('fewer than one chunk', () => {
  assert.deepEqual(chunk([1], 3), [[1]]);
});
