// Git takes any edits to neighbouring lines for a conflict. These are the ones that have a single reading.
import { indentOf } from './blocks.ts';
import type { Sides } from './merge-file.ts';

/** Equal lines are the same object. */
export interface Line {
  text: string;
  block: number;
}

/** One side only reworded lines where they stand, `most` at most, and the other still has each of those once. */
function withRewordings(base: Line[], reworded: Line[], other: Line[], most: number): Line[] | null {
  if (reworded.length !== base.length) return null;
  const [inBase, inOther] = [Map.groupBy(base, (line) => line), Map.groupBy(other, (line) => line)];
  const rewordings = new Map<Line, Line>();
  for (const [index, was] of base.entries()) {
    const now = reworded[index] as Line;
    if (now === was) continue;
    const staysPut = was.block === now.block && indentOf(was.text) === indentOf(now.text) && !inBase.has(now);
    const places = (inOther.get(was)?.length ?? 0) + (inOther.get(now)?.length ?? 0);
    if (!staysPut || inBase.get(was)?.length !== 1 || places !== 1) return null;
    rewordings.set(was, now);
  }
  return rewordings.size > most ? null : other.map((line) => rewordings.get(line) ?? line);
}

/** We changed the end of a block, and they began another one after it and a blank line. */
function withNextBlock({ base, ours, theirs }: Sides<Line[]>): Line[] | null {
  const hasText = ({ text }: Line): boolean => text.trim() !== '';
  const at = theirs.findIndex((line, index) => index >= base.length && hasText(line));
  const [above, heading] = [theirs[at - 1], theirs[at]];
  if (!above || !heading || hasText(above) || base.some((line, index) => line !== theirs[index])) return null;
  // Were we to begin or remove a block as well, the order would be open.
  const depth = indentOf(heading.text).length;
  const outline = (lines: Line[]): number[] =>
    lines
      .filter(hasText)
      .map(({ text }) => indentOf(text).length)
      .filter((indent) => indent <= depth);
  return outline(base).join() === outline(ours).join() ? [...ours, ...theirs.slice(base.length)] : null;
}

/** Null for a real conflict. */
export function settle(sides: Sides<Line[]>): Line[] | null {
  const { base, ours, theirs } = sides;
  return (
    withRewordings(base, ours, theirs, Number.POSITIVE_INFINITY) ??
    // Several lines that the user reworded may be other code altogether, with no place for ours.
    withRewordings(base, theirs, ours, 1) ??
    withNextBlock(sides)
  );
}
