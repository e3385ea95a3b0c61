import assert from 'node:assert/strict';
import { test } from 'node:test';
import { match } from '../router/index.ts';

test('a literal wins', () => {
  assert.deepEqual(match(['/users/:id', '/users/new'], '/users/new')?.route, '/users/new');
});

test('decodes', () => {
  assert.deepEqual(match(['/:a/:b'], '/x%20y/z')?.params, { a: 'x y', b: 'z' });
});

test('too long', () => {
  assert.deepEqual(match(['/users/:id'], '/users/1/posts'), null);
});
