import assert from 'node:assert/strict';
import { test } from 'node:test';
import { countWords } from './words.ts';

test('counts', () => {
  assert.deepEqual(countWords('to be to'), [['to', 2], ['be', 1]]);
});

test('a built-in name', () => {
  assert.deepEqual(countWords('constructor'), [['constructor', 1]]);
});
