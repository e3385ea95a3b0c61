import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseRow } from '../csv.ts';

test('a doubled quote', () => {
  assert.deepEqual(parseRow('"say ""hi""",x'), ['say "hi"', 'x']);
});

test('empty fields', () => {
  assert.deepEqual(parseRow(',a,,'), ['', 'a', '', '']);
});
