import { structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { indexLike, type Layout, type Line, rowsOf } from '../../renderer/review/diff-rows.ts';
import { changesOf, syntaxOf } from '../../renderer/review/highlight.ts';
import { piecesOf } from '../../renderer/review/pieces.ts';
import type { FileDiff } from '../../shared/candidate.ts';
import { reveal } from '../../shared/format.ts';

function diffOf(before: string, after: string, path = 'a.py'): FileDiff {
  const { hunks } = structuredPatch(path, path, before, after, '', '', { context: 1000 });
  return {
    path,
    old_mode: 'file',
    new_mode: 'file',
    binary: false,
    added: 0,
    removed: 0,
    hunks: hunks.map(({ oldStart, newStart, lines }) => ({ old_start: oldStart, new_start: newStart, lines })),
  };
}

function sideOf(diff: FileDiff, layout: Layout, side: 'left' | 'right'): Line[] {
  return rowsOf([diff], [], layout).flatMap((row) => {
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
    const rows = rowsOf([diffOf('a\nb\nc\nd\n', 'A\nB\nX\nc\n')], [], 'split');
    const pairs = rows.flatMap((row) =>
      row.type === 'pair' ? `${row.left?.text ?? ''}|${row.right?.text ?? ''}` : [],
    );
    expect(pairs).toEqual(['a|A', 'b|B', '|X', 'c|c', 'd|']);
  });

  it.each(['unified', 'split'] as const)('%s: puts a flag under its line, or else under the file name', (layout) => {
    const flag = (message: string, line: number | null, path = 'a.py') => ({ code: 'x', message, path, line });
    const flags = [flag('on 2', 2), flag('not shown', 90), flag('whole file', null), flag('elsewhere', 1, 'b.py')];
    const rows = rowsOf([diffOf('a\nc\n', 'a\nb\nc\n')], flags, layout);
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
      rowsOf([{ ...diffOf('', ''), hunks }], [], layout),
    );
    expect(unified.flatMap((row) => (row.type === 'gap' ? row.lines : []))).toEqual([3, 12]);
    expect(split[indexLike(unified[unified.length - 2], split)]).toMatchObject({ right: { text: 'C', newNumber: 22 } });
  });

  it('says so when there are no lines to show', () => {
    const rows = rowsOf([{ ...diffOf('', ''), binary: true }], [], 'unified');
    expect(rows[1]).toMatchObject({ type: 'remark', text: expect.stringContaining('binary') });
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
