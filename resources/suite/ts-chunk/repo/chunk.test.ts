import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chunk } from './chunk.ts';

test('keeps the rest', () => {
  assert.deepEqual(chunk([11, 12, 13, 14, 15], 2), [[11, 12], [13, 14], [15]]);
});
