// A formatter's changes, line by line.
import { applyEdits, bytesOf, type Edit, editsBetween, linesOf, withEnding } from '../repo/lines.ts';

/** As `linesOf` reads it. */
const BOM = '\xef\xbb\xbf';

function split(bytes: Buffer): { bom: string; lines: string[] } {
  const bom = bytes.toString('latin1', 0, BOM.length) === BOM ? BOM : '';
  return { bom, lines: linesOf(bytes.subarray(bom.length)) };
}

const plainLines = (bytes: Buffer): string[] => withEnding(split(bytes).lines, '\n');

/** The indexes of the lines of `own` that `old` lacks. */
function touchedIn(own: string[], old: string[]): Set<number> {
  const edits = editsBetween(own, old);
  return new Set(edits.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, index) => start + index)));
}

/** Equal for two layouts of the same code, and different for half of a move or of a pair of brackets. */
function substanceOf(lines: string[]): string {
  const text = lines.join('').toLowerCase();
  const depth = (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
  return `${depth} ${text.match(/\w+/g)?.sort() ?? ''}`;
}

/**
 * `own`, with those changes of `formatted` that stand alone and fall wholly on lines that differ from `old`. All other
 * lines keep their bytes. It may still mean something else than `own`, as when only a part of a block is indented anew.
 */
export function onTouchedLines(old: Buffer, own: Buffer, formatted: Buffer): Buffer {
  const { bom, lines } = split(own);
  const plain = plainLines(own);
  const touched = touchedIn(plain, plainLines(old));
  const isOnTouched = ({ start, end }: Edit): boolean =>
    start === end
      ? touched.has(start - 1) || touched.has(start)
      : plain.slice(start, end).every((_, index) => touched.has(start + index));
  const standsAlone = (edit: Edit): boolean =>
    substanceOf(plain.slice(edit.start, edit.end)) === substanceOf(edit.lines);
  const endingAt = (index: number): string =>
    lines.findLast((line, at) => at <= index && line.endsWith('\n'))?.endsWith('\r\n') ? '\r\n' : '\n';

  const kept = editsBetween(plain, plainLines(formatted))
    .filter((edit) => isOnTouched(edit) && standsAlone(edit))
    .map((edit) => ({ ...edit, lines: withEnding(edit.lines, endingAt(edit.start)) }));
  return bytesOf([bom, ...applyEdits(lines, kept)]);
}

/** Turns a line's number in `formatted` into its number in `own`. */
export function numberingOf(formatted: Buffer, own: Buffer): (line: number) => number {
  // Lines that differ only in spaces, quotes and last punctuation are the same line.
  const bare = (bytes: Buffer): string[] => split(bytes).lines.map((line) => line.replace(/[\s"'`]|[,;](?=\s*$)/g, ''));
  const edits = editsBetween(bare(formatted), bare(own));
  return (line) => {
    let shift = 0;
    for (const { start, end, lines } of edits) {
      if (line <= start) break;
      if (line <= end) return Math.max(1, shift + Math.min(line, start + lines.length));
      shift += lines.length - (end - start);
    }
    return line + shift;
  };
}

/** Whether `own` is `old` under another name, with most of its lines. */
export function isMoved(old: Buffer, own: Buffer): boolean {
  const lines = plainLines(own);
  return touchedIn(lines, plainLines(old)).size < lines.length / 2;
}
