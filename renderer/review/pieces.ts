import { reveal } from '../../shared/format.ts';

/** A stretch of a line, from the end of the span before it. */
export interface Span<T> {
  end: number;
  value: T;
}

/** A stretch of a line that is drawn in one way. */
export interface Piece {
  text: string;
  syntax: string | null;
  changed: boolean;
  /** It is what the reader searches for. */
  found: boolean;
  /** `hidden`: `text` spells out a character that cannot be seen. `blank`: it only looks like a space. */
  oddity: 'hidden' | 'blank' | null;
}

function oddSpans(text: string): Span<Piece['oddity']>[] {
  const spans: Span<Piece['oddity']>[] = [];
  for (const { 0: character, index } of text.matchAll(/[^\t -~]/gu)) {
    const oddity = reveal(character) !== character ? 'hidden' : /[\p{Zs}\u2800]/u.test(character) ? 'blank' : null;
    if (oddity) spans.push({ end: index, value: null }, { end: index + character.length, value: oddity });
  }
  return spans;
}

/** Reads spans from left to right. Past the last, the value is `rest`. */
function reader<T>(spans: Span<T>[], rest: Span<T>): (at: number) => Span<T> {
  let index = 0;
  return (at) => {
    while ((spans[index]?.end ?? Number.POSITIVE_INFINITY) <= at) index++;
    return spans[index] ?? rest;
  };
}

/** Cuts a line wherever its colouring, its changed words, a match or an odd character begins or ends. */
export function piecesOf(
  text: string,
  syntax: Span<string | null>[],
  changes: Span<boolean>[],
  matches: Span<boolean>[] = [],
): Piece[] {
  const syntaxAt = reader(syntax, { end: text.length, value: null });
  const changeAt = reader(changes, { end: text.length, value: false });
  const matchAt = reader(matches, { end: text.length, value: false });
  const oddityAt = reader(oddSpans(text), { end: text.length, value: null });
  const pieces: Piece[] = [];
  for (let at = 0; at < text.length; ) {
    const [colour, change, match, odd] = [syntaxAt(at), changeAt(at), matchAt(at), oddityAt(at)];
    // No other span may cut an odd character in two, or its halves would pass unseen.
    const end = odd.value ? odd.end : Math.min(colour.end, change.end, match.end, odd.end);
    pieces.push({
      text: reveal(text.slice(at, end)),
      syntax: colour.value,
      changed: change.value,
      found: match.value,
      oddity: odd.value,
    });
    at = end;
  }
  return pieces;
}
