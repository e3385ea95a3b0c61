import assert from 'node:assert/strict';
import { test } from 'node:test';
import { retry } from './retry.ts';

test('succeeds on the second try', async () => {
  assert.deepEqual(await retry((attempt) => (attempt < 2 ? Promise.reject(new Error('busy')) : Promise.resolve('saved')), 3), 'saved');
});
