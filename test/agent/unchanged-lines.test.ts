import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { keepUnchangedLines } from '../../main/agent/edit/unchanged-lines.ts';

const latin1 = (text: string) => Buffer.from(text, 'latin1');

test('whatever an editor does to encoding and line ends, only the edited line changes', () => {
  const line = fc.tuple(fc.constantFrom('a', 'caf\xe9', '\xc3\xa9', '\tb\f'), fc.constantFrom('\n', '\r\n', '\r'));
  const property = fc.property(
    fc.array(line),
    fc.array(line),
    fc.boolean(),
    fc.boolean(),
    (above, below, bom, crlf) => {
      const textOf = (lines) => lines.map(([text, end], index) => `${text}${index}${end}`).join('');
      const file = (word) =>
        `${bom ? '\xef\xbb\xbf' : ''}${textOf(above)}${word}${crlf ? '\r\n' : '\n'}${textOf(below)}end`;
      const saved = new TextDecoder().decode(latin1(file('new'))).replace(/\r\n?/g, '\n');
      expect(keepUnchangedLines(latin1(file('old')), Buffer.from(saved))).toEqual({
        bytes: latin1(file('new')),
        written: 'new\n',
      });
    },
  );
  return fc.assert(property, { seed: 1 });
});

test.each([
  ['a', 'a\n', 'a\n'],
  ['a\r\nb', 'a\nb\nc', 'a\r\nb\r\nc'],
  ['a\r\n', 'a\nb\n', 'a\r\nb\r\n'],
])('%j saved as %j is %j', (file, next, wanted) => {
  expect(String(keepUnchangedLines(Buffer.from(file), Buffer.from(next)).bytes)).toBe(wanted);
});
