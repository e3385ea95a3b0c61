import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withDefaults } from '../options.ts';

test('keeps false', () => {
  assert.deepEqual(withDefaults({ colour: false }).colour, false);
});

test('keeps an empty string', () => {
  assert.deepEqual(withDefaults({ prefix: '' }).prefix, '');
});
