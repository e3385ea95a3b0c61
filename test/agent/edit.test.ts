import { describe, expect, it } from 'vitest';
import { applyEdit, rewrite } from '../../main/agent/edit/apply.ts';

const FORMS = [
  ['a call', (text: string) => text, false],
  ['a block', (text: string) => text && `${text}\n`, true],
] as const;

describe.each(FORMS)('an edit in %s', (_, end, wholeLines) => {
  const edit = (file: string | Buffer, before: string, after: string) =>
    applyEdit(Buffer.from(file), { oldText: end(before), newText: end(after), wholeLines });

  it.each([
    ['replacement patterns', 'echo\n', 'echo', `echo "$$ $& $' $1"`, `echo "$$ $& $' $1"\n`],
    ['entities', 'Fish & chips\n', 'Fish & chips', 'Fish &amp; chips', 'Fish &amp; chips\n'],
    ['CRLF with no last line end', 'a=1\r\nb=2', 'a=1\nb=2', 'a=1\nb=3', 'a=1\r\nb=3'],
    ['new lines in a CRLF file', 'a\r\nb\r\n', 'a', 'a\nc', 'a\r\nc\r\nb\r\n'],
    ['CRLF from the model', 'a\nb\n', 'a\r\nb', 'a\r\nc', 'a\nc\n'],
    ['mixed line ends', 'a\r\nb\nc\r\nd\n', 'a\nb\nc', 'a\nb\ne', 'a\r\nb\ne\r\nd\n'],
    ['a byte order mark', '\uFEFFa=1\n', 'a=1', 'a=2', '\uFEFFa=2\n'],
    ['a quoted byte order mark', '\uFEFFa=1\n', '\uFEFFa=1', '\uFEFFa=2', '\uFEFFa=2\n'],
    ['other scripts', 'à = "日本"\n', 'à = "日本"', 'à = "😀"', 'à = "😀"\n'],
    ['part of a line', 'f(a, b)\n', 'a, b', 'b, a', 'f(b, a)\n'],
    ['a longer word elsewhere', 'retries = 25\ntries = 2\n', 'tries = 2', 'tries = 4', 'retries = 25\ntries = 4\n'],
    [
      'a first line without its indentation',
      '  if a:\n    b\n',
      'if a:\n    b',
      'if c:\n      d',
      '  if c:\n      d\n',
    ],
    ['a second blank line', 'a\n\nb\n', '\nb', '\n\nb', 'a\n\n\nb\n'],
    ['a line like the end of the one above', 'x = f()\nb\n', 'b', 'f()\nb', 'x = f()\nf()\nb\n'],
    ['a stub', 'pass\n', 'pass', 'def load(self): ...\nclass A:\n    ...', 'def load(self): ...\nclass A:\n    ...\n'],
    ['a spread', 'a,\n', 'a,', '...rest,\n[...other]', '...rest,\n[...other]\n'],
    ['a real comment', 'a\n', 'a', '# skip the rest of the file\nb', '# skip the rest of the file\nb\n'],
  ])('keeps %s exact', (_, file, before, after, result) => {
    expect(edit(file, before, after)).toEqual({ bytes: Buffer.from(result), loose: false });
  });

  it.each([
    [
      'tabs',
      '\tif ready:\n\t\tship()\n',
      '    if ready:\n        ship()',
      '    if ready:\n        if ok:\n            ship()',
      '\tif ready:\n\t\tif ok:\n\t\t\tship()\n',
    ],
    ['tabs, from one line', '\tship()\n', '    ship()', '    if ok:\n        ship()', '\tif ok:\n\t\tship()\n'],
    ['spaces', 'f:\n  ship()\n', '\tship()', '\tif ok:\n\t\tship()', 'f:\n  if ok:\n    ship()\n'],
    ['lost indentation', '    if a:\n        b\n', 'if a:\n    b', 'if a:\n    c\nd', '    if a:\n        c\n    d\n'],
    ['trailing spaces', 'a  \nb\n', 'a\nb', 'a\nc', 'a  \nc\n'],
    ['line numbers', 'cap = 5\n', '41 | cap = 5', '41 | cap = 8', 'cap = 8\n'],
    ['line numbers with arrows', '  cap = 5\n', '41→  cap = 5', '41→  cap = 8\n42→  top = 9', '  cap = 8\n  top = 9\n'],
  ])('matches loosely despite %s', (_, file, before, after, result) => {
    expect(edit(file, before, after)).toEqual({ bytes: Buffer.from(result), loose: true });
  });

  it.each([
    ['  return None\na\n  return None\n    return None\n', 'return None', 'return 1', 'lines 1, 3, 4'],
    ['\tif a:\n\t\tb\n\tif a:\n\t\tb\n', '  if a:\n    b', 'c', 'lines 1, 3'],
    ['a\na\na\n', 'a\na', 'b', 'lines 1, 2'],
    ['tries = 4\n', 'tries = 2', 'tries = 4', 'already applied'],
    ['import a\nimport b\n', 'import a', 'import a\nimport b', 'already applied'],
    ['RATE = 5.5\n', 'RATE = 5', 'RATE = 8', 'not in the file'],
    ['retries = 25\n', 'tries = 2', 'tries = 4', 'not in the file'],
    ['a\nb\ntotal = sum(rows)\nc\nd\n', 'total = sum(row)', 'x', '2-4:\n```\nb\ntotal = sum(rows)\nc\n```'],
    ['if a:\n  b\nc\n', 'if a:\n    b\n    c', 'd', 'not in the file'],
    ['a\n', 'a', 'a', 'same as the old'],
    ['a\n', '', 'b', 'file exists'],
    ['cap = 5\n', 'cap = 5', '41 | cap = 8', 'line numbers'],
    ['a\n', 'a', 'b\uFFFD', 'broken character'],
    ['a\n', 'a', 'b\uD83D', 'broken character'],
    ['a\nb\n', 'a\nb', 'c\n// ... rest unchanged', 'leaves code out'],
  ])('on %j refuses %j', (file, before, after, advice) => {
    expect(() => edit(file, before, after)).toThrow(advice);
  });

  it('keeps the bytes of a Latin-1 file, and mixes no UTF-8 in', () => {
    const file = Buffer.from('# caf\xE9\na=1\n', 'latin1');
    expect(edit(file, 'a=1', 'a=2').bytes).toEqual(Buffer.from('# caf\xE9\na=2\n', 'latin1'));
    expect(() => edit(file, 'a=1', 'a="é"')).toThrow('not UTF-8');
    expect(() => rewrite(file, 'a=2\n')).toThrow('not UTF-8');
  });
});

it('deletes whole lines for an empty REPLACE', () => {
  const { bytes } = applyEdit(Buffer.from('a\r\n  b\r\nc'), { oldText: 'b\n', newText: '', wholeLines: true });
  expect(bytes.toString()).toBe('a\r\nc');
});

describe('rewriting a file', () => {
  const file = Buffer.from(Array.from({ length: 100 }, (_, n) => `def f${n}():\n    pass\n`).join(''));

  it.each([
    '# ... other handlers as before ...',
    '// rest of the file',
    '/* existing code here */',
    '<!-- … unchanged … -->',
    '# The other methods remain the same',
    '[... remaining functions ...]',
    '# ...',
    '...',
  ])('refuses %j in place of code', (marker) => {
    expect(() => rewrite(file, `def f0():\n    return 1\n${marker}\n`)).toThrow('leaves code out');
  });

  it('keeps its byte order mark and line ends, and never empties it', () => {
    expect(rewrite(Buffer.from('\uFEFFa\r\nb\r\n'), 'c\nd\ne\n').toString()).toBe('\uFEFFc\r\nd\r\ne\r\n');
    expect(() => rewrite(file, '')).toThrow('empty');
  });
});
