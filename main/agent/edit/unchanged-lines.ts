import { editsBetween } from '../../repo/lines.ts';

const BOM = '\xEF\xBB\xBF';
const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

const endOf = (line = ''): string => /[\r\n]*$/.exec(line)?.[0] ?? '';

/** A line as an editor that takes everything for UTF-8 with LF would read it. */
const asRead = (line: string): string => Buffer.from(line.replace(/[\r\n]+$/, '\n'), 'latin1').toString();

/**
 * `next`, with the file's own bytes for each line that reads the same, and its byte order mark and line ends for the
 * others. `written` is the text of those others. Whoever writes a file whole would otherwise change all that unasked.
 */
export function keepUnchangedLines(file: Buffer, next: Buffer): { bytes: Buffer; written: string } {
  const [raw, given] = [file.toString('latin1'), next.toString('latin1')];
  const linesOf = (text: string): string[] => text.slice(text.startsWith(BOM) ? BOM.length : 0).match(LINE) ?? [];
  const [before, after] = [linesOf(raw), linesOf(given)];
  const parts = [raw.startsWith(BOM) ? BOM : ''];
  let [written, kept, growth] = ['', 0, 0];
  for (const { start, end, lines } of editsBetween(before.map(asRead), after.map(asRead))) {
    const ending = (endOf(before[start]) || endOf(before[start - 1]) || endOf(after[0])) === '\r\n' ? '\r\n' : '\n';
    const added = after.slice(start + growth, start + growth + lines.length);
    parts.push(before.slice(kept, start).join(''), added.join('').replace(/\r?\n/g, ending));
    written += lines.join('');
    growth += lines.length - (end - start);
    kept = end;
  }
  return { bytes: Buffer.from(parts.join('') + before.slice(kept).join(''), 'latin1'), written };
}
