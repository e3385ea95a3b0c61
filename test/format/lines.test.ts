import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { onTouchedLines } from '../../main/format/lines.ts';
import { inOwnLines } from '../../main/format/report.ts';
import { overlayOf } from '../support/repo.ts';

/** Each line has a name of its own, so that there is one right answer. */
const line = fc.record({
  fate: fc.constantFrom('kept', 'kept', 'added', 'removed'),
  layout: fc.constantFrom('clean', 'clean', 'spaced', 'wrapped'),
});
const file = fc.record({
  lines: fc.array(line, { minLength: 1, maxLength: 12 }),
  bom: fc.constantFrom('', '\uFEFF'),
  ending: fc.constantFrom('\n', '\r\n'),
  isOpen: fc.boolean(),
});

test('a run of badly laid lines is formatted if the job wrote all of it, and every other byte stays', () => {
  const property = fc.property(file, ({ lines, bom, ending, isOpen }) => {
    const all = lines.map((each, n) => ({
      ...each,
      own: { clean: `é${n}(x)`, spaced: `é${n}( x )`, wrapped: `é${n}(x,y)` }[each.layout],
      laid: each.layout === 'wrapped' ? `é${n}(\n  x,\n  y,\n)` : `é${n}(x)`,
    }));
    const now = all.filter(({ fate }) => fate !== 'removed');
    const bytes = (texts) =>
      Buffer.from(
        bom +
          [...texts, 'middle', 'end']
            .join('\n')
            .concat(isOpen ? '' : '\n')
            .replaceAll('\n', ending),
      );
    const isDirty = (index) => now[index] !== undefined && now[index].layout !== 'clean';
    const isWritten = (index, step) =>
      !isDirty(index) || (now[index].fate === 'added' && isWritten(index + step, step));

    const result = onTouchedLines(
      bytes(all.filter(({ fate }) => fate !== 'added').map(({ own }) => own)),
      bytes(now.map(({ own }) => own)),
      Buffer.from([...now.map(({ laid }) => laid), 'middle', 'end', ''].join('\n')),
    );
    const expected = now.map(({ own, laid }, index) => (isWritten(index, 1) && isWritten(index, -1) ? laid : own));
    expect(result.toString()).toBe(bytes(expected).toString());
  });
  return fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('whatever a formatter does, no old line is lost, and no word comes or goes', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', ' a', 'b a', '(', ')', ''), { maxLength: 8 });
  const bytes = (texts) => Buffer.from(texts.map((text) => `${text}\n`).join(''));
  const words = (text) => String(text).match(/\w/g)?.sort();
  const property = fc.property(lines, lines, (written, formatted) => {
    const own = bytes(['x  1', ...written, 'y  2']);
    const result = onTouchedLines(bytes(['x  1', 'y  2']), own, bytes(['x  1', ...formatted, 'y  2']));
    expect(String(result)).toMatch(/^x {2}1\n.*y {2}2\n$/s);
    expect(words(result)).toEqual(words(own));
  });
  return fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('half of a re-wrapped call is left out', () => {
  const [old, own, formatted] = ['f(x,\n  a,\n  b)\n', 'f( y, (\n  a,\n  b))\n', 'f(y,\n  a,\n  b)\n'];
  const touchedHead = Buffer.from(old.replace('b)', 'b))'));
  expect(String(onTouchedLines(touchedHead, Buffer.from(own), Buffer.from(formatted)))).toBe(own);
});

test('a report counts the lines of the model’s own text', () => {
  const own = overlayOf({ 'src/a.py': "f(a,b)\nx='1'\ny=2\n", 'b.py': 'z\n' });
  const formatted = overlayOf({ 'src/a.py': 'f(\n  a,\n  b,\n)\nx = "1"\ny = 2\n', 'b.py': 'z\n' });
  expect(
    inOwnLines('src/a.py:3:1 File "src/a.py", line 5 (a.py:6) ./src/a.py(6,1) b.py:6 data.py:6', own, formatted),
  ).toBe('src/a.py:1:1 File "src/a.py", line 2 (a.py:3) ./src/a.py(3,1) b.py:6 data.py:6');
});
