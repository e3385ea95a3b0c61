import type { Range } from '../action.ts';
import { type Definition, lengthOf } from './definitions.ts';

/** Lines that are shown together or not at all. Each line of a file is in one piece. */
export interface Piece extends Range {
  /** A nameless one for lines that belong to none. */
  definition: Definition;
  /** It is a test that stands among the code, as in Rust. */
  isInlineTest: boolean;
}

const MAX_DEFINITION_LINES = 90;
const MAX_LOOSE_LINES = 30;

function cut(range: Range, most: number): Range[] {
  const count = Math.ceil(lengthOf(range) / most);
  const start = (index: number): number => range.from + Math.round((index * lengthOf(range)) / count);
  return Array.from({ length: count }, (_, index) => ({ from: start(index), to: start(index + 1) - 1 }));
}

/** A definition's piece has the comment above it, and the blank lines and closing brackets below it. */
export function piecesOf(lines: string[], code: string[], definitions: Definition[], tests: Range[]): Piece[] {
  const isComment = (line: number): boolean => !!lines[line - 1]?.trim() && !code[line - 1]?.trim();
  const starts = new Map<number, Definition | null>([[1, null]]);
  for (const { to } of definitions) {
    let next = to + 1;
    while (next <= lines.length && !/\w/.test(code[next - 1] ?? '')) next++;
    while (next > to + 1 && isComment(next - 1)) next--;
    if (next <= lines.length) starts.set(next, null);
  }
  for (const definition of definitions) {
    let { top } = definition;
    while (isComment(top - 1)) top--;
    starts.set(top, definition);
  }
  return [...starts]
    .sort(([a], [b]) => a - b)
    .flatMap(([from, definition], index, all) => {
      const range = { from, to: (all[index + 1]?.[0] ?? lines.length + 1) - 1 };
      return cut(range, definition ? MAX_DEFINITION_LINES : MAX_LOOSE_LINES).map((part): Piece => {
        const at = definition?.from ?? part.from;
        return {
          ...part,
          definition: definition ?? { name: '', kind: 'value', top: at, ...part, parent: null, members: [] },
          isInlineTest: tests.some((test) => test.from <= at && at <= test.to),
        };
      });
    });
}
