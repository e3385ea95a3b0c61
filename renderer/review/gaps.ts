// The unchanged lines between hunks. Those that a reader has opened are hunks like any other, with no change in them.
import type { Hunk } from '../../shared/candidate.ts';
import type { ReviewFile } from '../../shared/reviewing.ts';

export interface Gap {
  old_start: number;
  new_start: number;
  length: number;
}

/** How many lines one press opens. */
export const STEP = 20;

function countOf({ lines }: Hunk, sign: '-' | '+'): number {
  return lines.reduce((count, line) => count + Number(line[0] === ' ' || line[0] === sign), 0);
}

/** A file from top to bottom. */
export function stretchesOf({ hunks, length }: ReviewFile, opened: Hunk[]): (Hunk | Gap)[] {
  const stretches: (Hunk | Gap)[] = [];
  let next = { old_start: 1, new_start: 1 };
  function skipTo(line: number): void {
    if (line > next.new_start) stretches.push({ ...next, length: line - next.new_start });
  }
  for (const hunk of [...hunks, ...opened].sort((a, b) => a.new_start - b.new_start)) {
    skipTo(hunk.new_start);
    stretches.push(hunk);
    next = { old_start: hunk.old_start + countOf(hunk, '-'), new_start: hunk.new_start + countOf(hunk, '+') };
  }
  skipTo(length && length + 1);
  return stretches;
}

export function isGap(stretch: Hunk | Gap): stretch is Gap {
  return 'length' in stretch;
}

/** The first or the last lines of a gap. */
export function endOf(gap: Gap, end: 'top' | 'bottom'): Gap {
  const length = Math.min(STEP, gap.length);
  const skipped = end === 'top' ? 0 : gap.length - length;
  return { old_start: gap.old_start + skipped, new_start: gap.new_start + skipped, length };
}

/** Adds what is still closed of `wanted`, or else of the whole file, from its `text`. */
export function withOpened(file: ReviewFile, opened: Hunk[], text: string, wanted?: Gap): Hunk[] {
  const lines = text.split('\n');
  const [first, last] = wanted ? [wanted.new_start, wanted.new_start + wanted.length] : [1, Infinity];
  const more = stretchesOf(file, opened)
    .filter(isGap)
    .flatMap(({ old_start, new_start, length }) => {
      const [from, to] = [Math.max(first, new_start), Math.min(last, new_start + length)];
      if (from >= to) return [];
      const unchanged = lines.slice(from - 1, to - 1).map((line) => ` ${line}`);
      return { old_start: old_start + from - new_start, new_start: from, lines: unchanged };
    });
  return [...opened, ...more];
}
