import assert from 'node:assert/strict';
import { test } from 'node:test';
import { countWords } from '../words.ts';

test('other built-in names', () => {
  assert.deepEqual(countWords('toString __proto__ toString'), [['toString', 2], ['__proto__', 1]]);
});
