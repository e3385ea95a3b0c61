import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare } from './versions.ts';

test('older', () => {
  assert.deepEqual(compare('1.2.3', '1.3.0'), -1);
});

test('two digits', () => {
  assert.deepEqual(compare('1.10.0', '1.9.0'), 1);
});
