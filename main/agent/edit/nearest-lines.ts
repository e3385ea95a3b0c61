import type { Range } from '../action.ts';

const MAX_LINES = 30;

function tokens(line: string): Set<string> {
  return new Set(line.toLowerCase().match(/[\p{L}\p{N}]+|\S/gu));
}

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const token of a) if (b.has(token)) shared++;
  return shared && shared * (shared / (a.size + b.size - shared));
}

/** The real lines that look most like those that a model misquoted, with one more on each side. */
export function nearestLines(lines: string[], quoted: string): Range | null {
  const wanted = quoted.trim().split('\n').slice(0, MAX_LINES).map(tokens);
  const scores = new Float64Array(lines.length);
  for (const [index, line] of lines.entries()) {
    const actual = tokens(line);
    for (const [offset, expected] of wanted.entries()) {
      if (offset <= index) scores[index - offset] = (scores[index - offset] ?? 0) + likeness(expected, actual);
    }
  }
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const start = scores.indexOf(best);
  return best > 0 ? { from: Math.max(1, start), to: Math.min(lines.length, start + wanted.length + 1) } : null;
}
