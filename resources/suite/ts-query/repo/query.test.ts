import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseQuery } from './url/query.ts';

test('pairs', () => {
  assert.deepEqual(parseQuery('a=1&b=2'), { a: '1', b: '2' });
});

test('decodes', () => {
  assert.deepEqual(parseQuery('city=San%20Juan'), { city: 'San Juan' });
});
