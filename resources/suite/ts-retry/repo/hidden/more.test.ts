import assert from 'node:assert/strict';
import { test } from 'node:test';
import { retry } from '../retry.ts';

test('gives up with the last error', async () => {
  assert.deepEqual(await retry((attempt) => Promise.reject(attempt), 4).catch((error) => error), 4);
});
