import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Editor } from '../editor.ts';

test('a new edit clears redo', () => {
  assert.deepEqual(new Editor().type('a').undo().type('b').redo().text, 'b');
});

test('back and forth', () => {
  assert.deepEqual(new Editor().type('a').type('b').undo().undo().redo().redo().undo().text, 'a');
});
