import assert from 'node:assert/strict';
import { test } from 'node:test';
import { top } from '../scores.ts';

test('negative scores', () => {
  assert.deepEqual(top([-1, -20, -3], 2), [-1, -3]);
});

test('leaves its input', () => {
  const given = [1, 3, 2];
  top(given, 1);
  assert.deepEqual(given, [1, 3, 2]);
});
