import assert from 'node:assert/strict';
import { test } from 'node:test';
import { match } from './router/index.ts';

test('no route', () => {
  assert.deepEqual(match(['/about'], '/help'), null);
});

test('a parameter', () => {
  assert.deepEqual(match(['/users/:id'], '/users/42'), { route: '/users/:id', params: { id: '42' } });
});
