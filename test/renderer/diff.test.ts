import { structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { noteWith } from '../../renderer/review/comments.ts';
import type { Line } from '../../renderer/review/diff-lines.ts';
import { indexLike, keyOf, type Layout, linesIn, rowsOf } from '../../renderer/review/diff-rows.ts';
import { editorPlace } from '../../renderer/review/editor-place.ts';
import { foundIn, matchesOf, patternFor } from '../../renderer/review/find.ts';
import { endOf, isGap, stretchesOf, withOpened } from '../../renderer/review/gaps.ts';
import { changesOf, syntaxOf } from '../../renderer/review/highlight.ts';
import { piecesOf } from '../../renderer/review/pieces.ts';
import { reveal } from '../../shared/format.ts';
import type { ReviewFile } from '../../shared/reviewing.ts';

function diffOf(before: string, after: string, path = 'a.py', context = 1000): ReviewFile {
  const { hunks } = structuredPatch(path, path, before, after, '', '', { context });
  return {
    path,
    old_mode: 'file',
    new_mode: 'file',
    binary: false,
    length: after.match(/[^\n]*\n|[^\n]+/g)?.length ?? 0,
    added: 0,
    removed: 0,
    hunks: hunks.map(({ oldStart, newStart, lines }) => ({ old_start: oldStart, new_start: newStart, lines })),
  };
}

function sideOf(diff: ReviewFile, layout: Layout, side: 'left' | 'right'): Line[] {
  return rowsOf([diff], layout).flatMap((row) => {
    if (row.type === 'pair') return row[side] ?? [];
    return row.type === 'line' && row.line.kind !== (side === 'left' ? 'added' : 'removed') ? [row.line] : [];
  });
}

const drawn = (line: Line) => piecesOf(line.text, syntaxOf(line), changesOf(line));
const newLines = (before: string, after: string, path?: string) =>
  sideOf(diffOf(before, after, path), 'unified', 'right');
const textOf = (lines: Line[]) =>
  lines.map(({ text, ending }) => text + { lf: '\n', cr: '\r\n', none: '' }[ending]).join('');

const fragment = fc.constantFrom(
  'a',
  'if ',
  '"',
  '#',
  ' ',
  '\t',
  '\n',
  '\n',
  '\r\n',
  '\r',
  '+',
  '\\',
  '\u202e',
  '\u{e0041}',
  '😀',
);
const source = fc.string({ unit: fragment, maxLength: 40, size: 'max' });
const twoVersions = fc.tuple(source, source).filter(([before, after]) => before !== after);

describe('rows', () => {
  it.each(['unified', 'split'] as const)(
    '%s: shows every character of both versions, numbered in order',
    async (layout) => {
      const property = fc.property(twoVersions, ([before, after]) => {
        const [left, right] = (['left', 'right'] as const).map((side) => sideOf(diffOf(before, after), layout, side));
        expect([textOf(left), textOf(right)]).toEqual([before, after]);
        expect(left.map((line) => line.oldNumber)).toEqual(left.map((_, index) => index + 1));
        expect(right.map((line) => line.newNumber)).toEqual(right.map((_, index) => index + 1));
      });
      await fc.assert(property, { seed: 1, numRuns: 300 });
    },
  );

  it('puts a replaced line beside its replacement', () => {
    const rows = rowsOf([diffOf('a\nb\nc\nd\n', 'A\nB\nX\nc\n')], 'split');
    const pairs = rows.flatMap((row) =>
      row.type === 'pair' ? `${row.left?.text ?? ''}|${row.right?.text ?? ''}` : [],
    );
    expect(pairs).toEqual(['a|A', 'b|B', '|X', 'c|c', 'd|']);
  });

  it.each(['unified', 'split'] as const)('%s: puts a flag under its line, or else under the file name', (layout) => {
    const flag = (message: string, line: number | null, path = 'a.py') => ({ code: 'x', message, path, line });
    const flags = [flag('on 2', 2), flag('not shown', 90), flag('whole file', null), flag('elsewhere', 1, 'b.py')];
    const rows = rowsOf([diffOf('a\nc\n', 'a\nb\nc\n')], layout, { flags });
    const line = layout === 'split' ? 'pair' : 'line';
    expect(rows.map((row) => (row.type === 'flag' ? row.flag.message : row.type))).toEqual([
      'file',
      'not shown',
      'whole file',
      line,
      line,
      'on 2',
      line,
    ]);
  });

  it('counts the lines between hunks, and finds the same line in the other layout', () => {
    const hunks = [4, 20].map((start) => ({
      old_start: start,
      new_start: start,
      lines: [' a', '-b', '-c', '+B', '+C', ' d'],
    }));
    const [unified, split] = (['unified', 'split'] as const).map((layout) =>
      rowsOf([{ ...diffOf('', ''), hunks }], layout),
    );
    expect(unified.flatMap((row) => (row.type === 'gap' ? row.gap.length : []))).toEqual([3, 12]);
    expect(split[indexLike(unified[unified.length - 2], split)]).toMatchObject({ right: { text: 'C', newNumber: 22 } });
  });

  it('says so when there are no lines to show', () => {
    const rows = rowsOf([{ ...diffOf('', ''), binary: true }], 'unified');
    expect(rows[1]).toMatchObject({ type: 'remark', text: expect.stringContaining('binary') });
  });
});

describe('reading', () => {
  const numbered = Array.from({ length: 90 }, (_, index) => `line ${index + 1}\n`);
  const before = numbered.join('');
  const after = before.replace('line 10\n', 'one\ntwo\n').replace('line 60\n', '');
  const file = diffOf(before, after, 'a.py', 3);

  it('opens gaps in any order, until both versions are whole', async () => {
    const places = fc.array(fc.nat(89), { minLength: 1, maxLength: 4 });
    const presses = fc.array(fc.tuple(fc.nat(), fc.constantFrom('top', 'bottom')), { maxLength: 4 });
    const property = fc.property(places, presses, (places, presses) => {
      const edited = numbered.map((line, at) => (places.includes(at) ? 'new\n'.repeat(at % 3) : line)).join('');
      const diff = diffOf(before, edited, 'a.py', 3);
      let opened = [];
      for (const [which, end] of presses) {
        const gaps = stretchesOf(diff, opened).filter(isGap);
        const wanted = gaps.length > 0 ? endOf(gaps[which % gaps.length], end) : undefined;
        // Twice, as when a second press comes before the first is answered.
        opened = withOpened(diff, withOpened(diff, opened, edited, wanted), edited, wanted);
      }
      const rows = rowsOf([diff], 'unified', { opened: new Map([['a.py', withOpened(diff, opened, edited)]]) });
      const side = (number) => rows.flatMap(linesIn).filter((line) => line[number]);
      expect([textOf(side('oldNumber')), textOf(side('newNumber'))]).toEqual([before, edited]);
      for (const number of ['oldNumber', 'newNumber'])
        expect(side(number).every((line, at) => line[number] === at + 1)).toBe(true);
      expect(new Set(rows.map(keyOf)).size).toBe(rows.length);
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it.each(['unified', 'split'] as const)('%s: keeps a comment under its line when that moves', (layout) => {
    const comment = (id, line, code, isRemoved = false) => ({ id, path: 'a.py', line, code, isRemoved });
    const comments = [comment(1, 70, 'line 61'), comment(2, 10, 'line 10', true), comment(3, 5, 'gone')];
    const rows = rowsOf([file], layout, { comments });
    const above = rows.flatMap((row, at) =>
      row.type === 'comment' ? [[row.comment.id, linesIn(rows[at - 1])[0]?.text]] : [],
    );
    expect(above).toEqual([
      [3, undefined],
      [2, 'line 10'],
      [1, 'line 61'],
    ]);
    expect(noteWith(' Close ', comments, { 1: 'Why?', 2: 'Keep it', 3: ' ' })).toBe(
      'Close\n\na.py:70\n> line 61\nWhy?\n\na.py, at a line that you removed\n> line 10\nKeep it',
    );
  });

  it.each(['unified', 'split'] as const)('%s: finds text as it is typed, in any case, once a line', (layout) => {
    const found = (text) => matchesOf(patternFor(text), rowsOf([file], layout), [file]).map(({ line }) => line?.text);
    expect(found('LINE 1')).toEqual(['line 10', 'line 11', 'line 12', 'line 13']);
    expect(found('.')).toEqual([undefined]);
    const pieces = piecesOf('İa(b', [], [], foundIn('İa(b', patternFor('A(')));
    expect(pieces.filter(({ found }) => found)).toMatchObject([{ text: 'a(' }]);
  });

  it("finds the next change in the user's own file, before and after it is applied", () => {
    const renamed = { ...file, old_path: 'old.py' };
    const rows = rowsOf([renamed], 'unified');
    expect(editorPlace(rows, 0, renamed, 0, false)).toEqual({ path: 'old.py', line: 10 });
    expect(editorPlace(rows, 12, renamed, 0, false)).toEqual({ path: 'old.py', line: 60 });
    expect(editorPlace(rows, 0, renamed, 0, true)).toEqual({ path: 'a.py', line: 10 });
  });
});

describe('highlighting', () => {
  it('never adds, drops or hides a character', async () => {
    const property = fc.property(
      twoVersions,
      fc.constantFrom('a.py', 'a.tsx', 'a.md', 'a.extend', 'a'),
      ([before, after], path) => {
        for (const line of newLines(before, after, path)) {
          expect(
            drawn(line)
              .map(({ text }) => text)
              .join(''),
          ).toBe(reveal(line.text));
        }
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 300 });
  });

  it('marks only the words that changed', () => {
    const [line] = newLines('total = price * 2\n', 'total = cost * 2\n');
    expect(drawn(line).filter(({ changed }) => changed)).toMatchObject([{ text: 'cost' }]);
  });

  it('marks no words in a line that was rewritten', () => {
    const [line] = newLines('import itertools\n', 'raise ValueError(name)\n');
    expect(drawn(line).some(({ changed }) => changed)).toBe(false);
  });

  it('follows a string across lines', () => {
    const [, inside, , code] = newLines('', 'x = """\nreturn\n"""\nreturn\n');
    expect(drawn(inside)[0].syntax).toContain('string');
    expect(drawn(code)[0].syntax).toBe('keyword');
  });

  it('tells an invisible character from text that only spells one', () => {
    const odd = piecesOf('⟨U+202E⟩ \u202e é\u00a0', [], []).filter(({ oddity }) => oddity);
    expect(odd).toMatchObject([
      { text: '⟨U+202E⟩', oddity: 'hidden' },
      { text: '\u00a0', oddity: 'blank' },
    ]);
  });
});
