import assert from 'node:assert/strict';
import { test } from 'node:test';
import { top } from './scores.ts';

test('orders by value', () => {
  assert.deepEqual(top([9, 100, 25], 2), [100, 25]);
});
