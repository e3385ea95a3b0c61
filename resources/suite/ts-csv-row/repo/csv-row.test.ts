import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseRow } from './csv.ts';

test('plain fields', () => {
  assert.deepEqual(parseRow('a,b'), ['a', 'b']);
});

test('a quoted comma', () => {
  assert.deepEqual(parseRow('7,"Lovelace, Ada"'), ['7', 'Lovelace, Ada']);
});
