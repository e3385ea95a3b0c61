import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare } from '../versions.ts';

test('missing part', () => {
  assert.deepEqual(compare('2.0', '2.0.0'), 0);
});

test('longer but older', () => {
  assert.deepEqual(compare('1.0.100', '1.1'), -1);
});

test('major first', () => {
  assert.deepEqual(compare('9.9', '10.0'), -1);
});
