import assert from 'node:assert/strict';
import { test } from 'node:test';
import { escapeHtml } from './html.ts';

test('plain text', () => {
  assert.deepEqual(escapeHtml('fish & chips'), 'fish &amp; chips');
});

test('a tag', () => {
  assert.deepEqual(escapeHtml('<em>'), '&lt;em&gt;');
});
