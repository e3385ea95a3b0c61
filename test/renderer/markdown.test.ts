import * as fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from '../../renderer/ui/markdown.tsx';

const html = (text: string) =>
  renderToStaticMarkup(createElement(Markdown, { text, name: 'it' }))
    .replace(/<button.*?<\/button>/gs, '')
    .replace(/^<div class="markdown">|<\/div>$/g, '');

test.for([
  ['**a** *b* `c < d`', '<p><strong>a</strong> <em>b</em> <code>c &lt; d</code></p>'],
  ['3. a\n4. b', '<ol start="3"><li>a</li><li>b</li></ol>'],
  ['See __init__.py, ~/a~ and List<T>', '<p>See __init__.py, ~/a~ and List&lt;T&gt;</p>'],
  ['handlers[kind](event) ![a](http://b)', '<p>handlers[kind](event) ![a](http://b)</p>'],
  ['a\u202eb', '<p>a⟨U+202E⟩b</p>'],
  ['a&#x202e;b', '<p>a&amp;#x202e;b</p>'],
])('%s', ([text, expected]) => {
  expect(html(text)).toBe(expected);
});

test('makes only harmless elements, and loses no word', async () => {
  const marks = [
    '*',
    '**',
    '_',
    '`',
    '\n```\n',
    '\n',
    '\n\n',
    ' ',
    '# ',
    '> ',
    '- ',
    '[',
    ']',
    '(',
    ')',
    '!',
    ': ',
    '\\',
  ];
  const unit = fc.constantFrom(...marks, 'Q', 'Q', '<img src=Q>', '<script>', '<!--', 'http://Q.org', '\u202e');
  const property = fc.property(fc.string({ unit, maxLength: 30, size: 'max' }), (text) => {
    const drawn = html(text);
    for (const [, tag] of drawn.matchAll(/<(\w+)/g))
      expect(tag).toMatch(/^(p|h3|[uo]l|li|blockquote|strong|em|code|pre|div|[hb]r)$/);
    expect(drawn).not.toContain('\u202e');
    expect(drawn.split('Q').length).toBe(text.split('Q').length);
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
});

test('nesting without end is still shown', () => {
  expect(html(`${'>'.repeat(5000)} deep`)).toContain('deep');
});
