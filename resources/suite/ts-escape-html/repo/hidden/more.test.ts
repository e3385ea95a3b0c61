import assert from 'node:assert/strict';
import { test } from 'node:test';
import { escapeHtml } from '../html.ts';

test('every occurrence', () => {
  assert.deepEqual(escapeHtml('<<&&>>'), '&lt;&lt;&amp;&amp;&gt;&gt;');
});

test('an entity', () => {
  assert.deepEqual(escapeHtml('&lt;'), '&amp;lt;');
});
