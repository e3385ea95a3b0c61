import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withDefaults } from './options.ts';

test('fills in', () => {
  assert.deepEqual(withDefaults({}).retries, 3);
});

test('keeps zero', () => {
  assert.deepEqual(withDefaults({ retries: 0 }).retries, 0);
});
