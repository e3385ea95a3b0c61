import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseQuery } from '../url/query.ts';

test('plus', () => {
  assert.deepEqual(parseQuery('q=1+%2B+1'), { q: '1 + 1' });
});

test('equals and flags', () => {
  assert.deepEqual(parseQuery('token=ab==&debug'), { token: 'ab==', debug: '' });
});
