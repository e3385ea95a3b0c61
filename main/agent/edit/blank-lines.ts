// Models leave blank lines out of the text that they quote, or put some in.
import { editsBetween } from '../../repo/lines.ts';
import { bare } from './indent.ts';

interface Line {
  text: string;
  /** The blank lines above it. */
  gap: string;
}

function inked(text: string): Line[] {
  const lines: Line[] = [];
  let gap = '';
  for (const line of text.split('\n')) {
    if (bare(line)) lines.push({ text: line, gap });
    gap = bare(line) ? '' : `${gap}${line}\n`;
  }
  return lines;
}

const keysOf = (lines: Line[]): string[] => lines.map(({ text }) => bare(text));
const textOf = (lines: Line[]): string => lines.map(({ text, gap }, at) => `${at > 0 ? gap : ''}${text}\n`).join('');

/** For each new line, the old one that it repeats or stands in for. */
function counterparts(before: Line[], after: Line[]): (number | null)[] {
  const found: (number | null)[] = [];
  let kept = 0;
  for (const { start, end, lines } of editsBetween(keysOf(before), keysOf(after))) {
    while (kept < start) found.push(kept++);
    for (const at of lines.keys())
      found.push(end - start === lines.length || (at === 0 && end > start) ? start + at : null);
    kept = end;
  }
  while (kept < before.length) found.push(kept++);
  return found;
}

/** Both texts with the file's blank lines, where the model did not mean to change them. Null unless one place fits. */
export function withBlankLines(file: string, oldText: string, newText: string): [string, string] | null {
  const [ours, before, after] = [inked(file), inked(oldText), inked(newText)];
  const [all, wanted] = [`\n${keysOf(ours).join('\n')}\n`, `\n${keysOf(before).join('\n')}\n`];
  const at = all.indexOf(wanted);
  if (before.length < 2 || at < 0 || at !== all.lastIndexOf(wanted)) return null;
  const first = all.slice(0, at).split('\n').length - 1;
  const gapAt = (index: number): string => ours[first + index]?.gap ?? '';
  const paired = counterparts(before, after);
  const restored = after.map((line, index) => {
    const old = paired[index];
    return old && before[old]?.gap === line.gap ? { ...line, gap: gapAt(old) } : line;
  });
  return [textOf(before.map((line, index) => ({ ...line, gap: gapAt(index) }))), textOf(restored)];
}
