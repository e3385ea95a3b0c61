import { diffArrays } from 'diff';

/** Lines `start` up to `end` give way to `lines`. */
export interface Edit {
  start: number;
  end: number;
  lines: string[];
}

/** Lines with their endings, one character a byte, so that every encoding comes through untouched. */
export function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function bytesOf(lines: string[]): Buffer {
  return Buffer.from(lines.join(''), 'latin1');
}

/** By git's rule. */
export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** The ending that all lines share, or null. */
export function endingOf(lines: string[]): '\n' | '\r\n' | null {
  const ended = lines.filter((line) => line.endsWith('\n'));
  const withReturn = ended.filter((line) => line.endsWith('\r\n')).length;
  if (ended.length === 0) return null;
  if (withReturn === 0) return '\n';
  return withReturn === ended.length ? '\r\n' : null;
}

export function withEnding(lines: string[], ending: string): string[] {
  return lines.map((line) => line.replace(/\r?\n$/, ending));
}

/** The search takes time in the square of this. Past it, all that lies between the outermost changes is one edit. */
const MOST_EDITS = 2000;

/** In order, with an unchanged line between any two. */
export function editsBetween(before: string[], after: string[]): Edit[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  // A line that only one side has can match nothing. Leaving those out makes large rewrites cheap.
  const shared = (lines: string[], other: string[]): number[] => {
    const others = new Set(other.slice(head, other.length - tail));
    return lines.slice(head, lines.length - tail).flatMap((line, index) => (others.has(line) ? head + index : []));
  };
  const [left, right] = [shared(before, after), shared(after, before)];
  const runs = diffArrays(
    left.map((index) => before[index]),
    right.map((index) => after[index]),
    { maxEditLength: MOST_EDITS },
  );

  const edits: Edit[] = [];
  let [start, from] = [head, head];
  const match = (end: number, to: number): void => {
    if (end > start || to > from) edits.push({ start, end, lines: after.slice(from, to) });
    [start, from] = [end + 1, to + 1];
  };
  let [i, j] = [0, 0];
  for (const { added, removed, count } of runs ?? []) {
    if (added) j += count;
    else if (removed) i += count;
    else for (let n = 0; n < count; n++) match(left[i++] as number, right[j++] as number);
  }
  match(before.length - tail, after.length - tail);
  return edits;
}

/** The edits must be in order and apart. */
export function applyEdits(lines: string[], edits: Edit[]): string[] {
  const parts = edits.flatMap((edit, index) => [lines.slice(edits[index - 1]?.end ?? 0, edit.start), edit.lines]);
  return [...parts, lines.slice(edits.at(-1)?.end ?? 0)].flat();
}
