// Finds the one place that an edit can mean. All text here has "\n" line ends.
import type { Replacement } from '../action.ts';
import { bare, reindent } from './indent.ts';

export type Match =
  | { kind: 'found'; start: number; end: number; text: string; loose: boolean }
  | { kind: 'ambiguous'; lines: number[] }
  | { kind: 'already-applied' }
  | { kind: 'missing' };

const LINE_NUMBER = /^ *\d+(?: ?\| ?|: |\t|\xE2\x86\x92)/;
const WORD_PAIR = /^\w\w$/;
/** Enough places to show that an edit is ambiguous. */
const MAX_PLACES = 8;

function ambiguous(file: string, offsets: number[]): Match {
  return { kind: 'ambiguous', lines: offsets.map((offset) => file.slice(0, offset).split('\n').length) };
}

function occurrences(file: string, text: string, fits: (start: number, end: number) => boolean): number[] {
  const found: number[] = [];
  for (let at = file.indexOf(text); text && at >= 0 && found.length < MAX_PLACES; at = file.indexOf(text, at + 1)) {
    if (fits(at, at + text.length)) found.push(at);
  }
  return found;
}

/** `tries = 2` is not found in `retries = 25`. */
function betweenWords(file: string, text: string): number[] {
  const splitsWord = (at: number): boolean => at > 0 && WORD_PAIR.test(file.slice(at - 1, at + 1));
  return occurrences(file, text, (start, end) => !splitsWord(start) && !splitsWord(end));
}

function atOneOf(file: string, starts: number[], oldText: string, text: string): Match | null {
  const [start] = starts;
  if (start === undefined) return null;
  if (starts.length > 1) return ambiguous(file, starts);
  return { kind: 'found', start, end: start + oldText.length, text, loose: false };
}

function asLines(file: string, oldText: string, newText: string): Match | null {
  const starts = occurrences(file, oldText, (start) => start === 0 || file[start - 1] === '\n');
  return atOneOf(file, starts, oldText, newText);
}

function asText(file: string, oldText: string, newText: string): Match | null {
  return atOneOf(file, betweenWords(file, oldText), oldText, newText);
}

function withoutBlankEdges(text: string): string[] {
  const lines = text.split('\n');
  return lines.slice(Math.max(0, lines.findIndex(bare)), lines.findLastIndex(bare) + 1);
}

/** Whole lines that differ from the model's only in the whitespace at their ends. */
function asLooseLines(file: string, oldText: string, newText: string): Match | null {
  const lines = file.split('\n');
  const [oldLines, newLines] = [withoutBlankEdges(oldText), withoutBlankEdges(newText)];
  if (oldLines.length === 0) return null;
  const stripped = `\n${lines.map(bare).join('\n')}\n`;
  const places = occurrences(stripped, `\n${oldLines.map(bare).join('\n')}\n`, () => true);
  if (places.length !== 1) return places.length ? ambiguous(stripped, places) : null;
  const first = stripped.slice(0, places[0]).split('\n').length - 1;
  const matched = lines.slice(first, first + oldLines.length);
  const indented = reindent(oldLines, newLines, matched, lines);
  if (!indented) return null;
  // A line that the model only repeated keeps its own trailing whitespace.
  const originals = new Map(oldLines.map((line, index) => [line, matched[index]]));
  const text = newLines.map((line, index) => `${originals.get(line) ?? indented[index]}\n`).join('');
  const start = lines.slice(0, first).reduce((sum, line) => sum + line.length + 1, 0);
  return { kind: 'found', start, end: start + matched.join('\n').length + 1, text, loose: true };
}

function firstReading(file: string, { oldText, newText, wholeLines }: Replacement): Match | null {
  if (!wholeLines) return asText(file, oldText, newText) ?? asLooseLines(file, oldText, newText);
  const inner = (): Match | null => asText(file, oldText.slice(0, -1), newText.slice(0, -1));
  // Several lines that match as plain text lack only the first one's indentation: the others must not be shifted.
  const manyLines = withoutBlankEdges(oldText).length > 1;
  return (
    asLines(file, oldText, newText) ?? (manyLines ? inner() : null) ?? asLooseLines(file, oldText, newText) ?? inner()
  );
}

function isNumbered(text: string): boolean {
  const lines = text.split('\n').filter(bare);
  return lines.length > 0 && lines.every((line) => LINE_NUMBER.test(line));
}

function unnumbered(text: string): string {
  return text.replace(new RegExp(LINE_NUMBER, 'gm'), '');
}

/** `file` must end with a line end. */
export function findMatch(file: string, edit: Replacement): Match {
  const match = firstReading(file, edit);
  if (!match && isNumbered(edit.oldText)) {
    const plain = findMatch(file, { ...edit, oldText: unnumbered(edit.oldText), newText: unnumbered(edit.newText) });
    return plain.kind === 'found' ? { ...plain, loose: true } : plain;
  }
  if (!match) {
    const applied = firstReading(file, { ...edit, oldText: edit.newText });
    return { kind: applied?.kind === 'found' ? 'already-applied' : 'missing' };
  }
  if (match.kind !== 'found') return match;
  // An edit that only adds to its old text still matches once it is applied.
  const at = match.text.length > match.end - match.start ? match.text.indexOf(file.slice(match.start, match.end)) : -1;
  const repeats = at >= 0 && betweenWords(file, match.text).includes(match.start - at);
  return repeats ? { kind: 'already-applied' } : match;
}
