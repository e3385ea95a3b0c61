import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Editor } from './editor.ts';

test('undoes', () => {
  assert.deepEqual(new Editor().type('one').type(' two').undo().text, 'one');
});

test('redoes', () => {
  assert.deepEqual(new Editor().type('one').type(' two').undo().redo().text, 'one two');
});
