// Finds the places that an edit can mean. All text here has "\n" line ends.
import type { Replacement } from '../action.ts';
import { withBlankLines } from './blank-lines.ts';
import { bare, reindent } from './indent.ts';
import { offsetIn, plainOf, respell } from './typography.ts';

/** A stretch of the file, and the text that would take its place. */
export interface Place {
  start: number;
  end: number;
  text: string;
}

export type Match =
  | { kind: 'found'; places: Place[]; loose: boolean }
  | { kind: 'ambiguous'; lines: number[] }
  | { kind: 'already-applied' }
  | { kind: 'missing' };

/** One way to take an edit's old text: all the offsets at which it is then found, and what it does at one of them. */
interface Reading {
  starts: number[];
  /** Null where the new text's indentation would be a guess. */
  placeAt(start: number): Place | null;
  loose: boolean;
}

const LINE_NUMBER = /^ *\d+(?: ?\| ?|: |\t|\xE2\x86\x92)/;
const WORD_PAIR = /^\w\w$/;
/** Enough places to show that an edit is ambiguous. */
const MAX_LISTED = 8;

function lineStarts(lines: string[]): number[] {
  let offset = 0;
  return [0, ...lines.map(({ length }) => (offset += length + 1))];
}

function occurrences(file: string, text: string, fits: (start: number, end: number) => boolean): number[] {
  const found: number[] = [];
  for (let at = file.indexOf(text); text && at >= 0; at = file.indexOf(text, at + 1)) {
    if (fits(at, at + text.length)) found.push(at);
  }
  return found;
}

/** `tries = 2` is not found in `retries = 25`, nor in `tries = 2.5`. */
function betweenWords(file: string, text: string): number[] {
  const splitsWord = (at: number): boolean =>
    at > 0 && (WORD_PAIR.test(file.slice(at - 1, at + 1)) || /\d\.\d/.test(file.slice(Math.max(0, at - 2), at + 2)));
  return occurrences(file, text, (start, end) => !splitsWord(start) && !splitsWord(end));
}

function exactly(starts: number[], oldText: string, text: string): Reading | null {
  const placeAt = (start: number): Place => ({ start, end: start + oldText.length, text });
  return starts.length > 0 ? { starts, placeAt, loose: false } : null;
}

function asLines(file: string, oldText: string, newText: string): Reading | null {
  const starts = occurrences(file, oldText, (start) => start === 0 || file[start - 1] === '\n');
  return exactly(starts, oldText, newText);
}

function asText(file: string, oldText: string, newText: string): Reading | null {
  return exactly(betweenWords(file, oldText), oldText, newText);
}

function withoutBlankEdges(text: string): string[] {
  const lines = text.split('\n');
  return lines.slice(Math.max(0, lines.findIndex(bare)), lines.findLastIndex(bare) + 1);
}

/** Whole lines that differ from the model's only in the whitespace at their ends. */
function asLooseLines(file: string, oldText: string, newText: string): Reading | null {
  const lines = file.split('\n');
  const [oldLines, newLines] = [withoutBlankEdges(oldText), withoutBlankEdges(newText)];
  if (oldLines.length === 0) return null;
  const [stripped, offsets] = [lines.map(bare), lineStarts(lines)];
  const found = new Set(occurrences(`\n${stripped.join('\n')}\n`, `\n${oldLines.map(bare).join('\n')}\n`, () => true));
  const strippedOffsets = lineStarts(stripped);
  const starts = offsets.filter((_, line) => found.has(strippedOffsets[line] ?? -1));
  function placeAt(start: number): Place | null {
    const first = offsets.indexOf(start);
    const matched = lines.slice(first, first + oldLines.length);
    const indented = reindent(oldLines, newLines, matched, lines);
    if (!indented) return null;
    // A line that the model only repeated keeps its own trailing whitespace.
    const originals = new Map(oldLines.map((line, index) => [line, matched[index]]));
    const text = newLines.map((line, index) => `${originals.get(line) ?? indented[index]}\n`).join('');
    return { start, end: start + matched.join('\n').length + 1, text };
  }
  const [only, ...others] = starts;
  return only === undefined || (others.length === 0 && !placeAt(only)) ? null : { starts, placeAt, loose: true };
}

function asWritten(file: string, { oldText, newText, wholeLines }: Replacement): Reading | null {
  if (!wholeLines) return asText(file, oldText, newText) ?? asLooseLines(file, oldText, newText);
  const inner = (): Reading | null => asText(file, oldText.slice(0, -1), newText.slice(0, -1));
  // Several lines that match as plain text lack only the first one's indentation: the others must not be shifted.
  const manyLines = withoutBlankEdges(oldText).length > 1;
  return (
    asLines(file, oldText, newText) ?? (manyLines ? inner() : null) ?? asLooseLines(file, oldText, newText) ?? inner()
  );
}

function loosely(reading: Reading | null): Reading | null {
  return reading && { ...reading, loose: true };
}

function despiteBlankLines(file: string, edit: Replacement): Reading | null {
  const [oldText, newText = ''] = withBlankLines(file, edit.oldText, edit.newText) ?? [];
  return oldText ? loosely(asWritten(file, { oldText, newText, wholeLines: true })) : null;
}

function despiteTypography(file: string, edit: Replacement): Reading | null {
  const [plain, plainEdit] = [plainOf(file), { ...edit, oldText: plainOf(edit.oldText) }];
  const reading = asWritten(plain, plainEdit) ?? despiteBlankLines(plain, plainEdit);
  if (!reading) return null;
  const starts = reading.starts.slice(0, 100).map((start) => offsetIn(file, start));
  function placeAt(start: number): Place | null {
    const place = reading?.placeAt(reading.starts[starts.indexOf(start)] ?? 0);
    const end = offsetIn(file, place?.end ?? 0);
    return place ? { start, end, text: respell(file.slice(start, end), place.text) } : null;
  }
  return starts.length < reading.starts.length ? null : { starts, placeAt, loose: true };
}

function despiteLineNumbers(file: string, edit: Replacement): Reading | null {
  const lines = edit.oldText.split('\n').filter(bare);
  if (lines.length === 0 || !lines.every((line) => LINE_NUMBER.test(line))) return null;
  const unnumbered = (text: string): string => text.replace(new RegExp(LINE_NUMBER, 'gm'), '');
  return loosely(readingOf(file, { ...edit, oldText: unnumbered(edit.oldText), newText: unnumbered(edit.newText) }));
}

function readingOf(file: string, edit: Replacement): Reading | null {
  return (
    asWritten(file, edit) ??
    despiteLineNumbers(file, edit) ??
    despiteBlankLines(file, edit) ??
    despiteTypography(file, edit)
  );
}

/** Of several places, those that the edit itself points to. */
function meant(file: string, starts: number[], { line, below, everywhere, oldText }: Replacement): number[] {
  if (starts.length === 1) return starts;
  if (everywhere) {
    const overlap = starts.some((start, at) => (starts[at + 1] ?? Infinity) < start + oldText.length);
    return overlap ? [] : starts;
  }
  const lines = file.split('\n');
  const offsets = lineStarts(lines);
  if (line) return starts.filter((start) => start === offsets[line - 1]);
  const [anchor, ...others] = below ? offsets.filter((_, index) => bare(lines[index] ?? '').startsWith(below)) : [];
  return anchor === undefined || others.length > 0 ? [] : starts.filter((start) => start >= anchor).slice(0, 1);
}

/** An edit that only adds to its old text still matches once it is applied. */
function isRepeat(file: string, { start, end, text }: Place): boolean {
  const at = text.length > end - start ? text.indexOf(file.slice(start, end)) : -1;
  const beginsLine = (offset: number): boolean => offset === 0 || file[offset - 1] === '\n';
  // A line that is added above is not the end of the line that stands there.
  const isAligned = text[at - 1] !== '\n' || beginsLine(start - at);
  return at >= 0 && isAligned && betweenWords(file, text).includes(start - at);
}

function insertion(file: string, line: number, text: string): Match {
  const start = lineStarts(file.split('\n').slice(0, -1))[line - 1];
  if (start === undefined) return { kind: 'missing' };
  return { kind: 'found', places: [{ start, end: start, text }], loose: false };
}

/** `file` must end with a line end. The places are in order, and apart. */
export function findMatch(file: string, edit: Replacement): Match {
  if (!edit.oldText && edit.line) return insertion(file, edit.line, edit.newText);
  const reading = readingOf(file, edit);
  if (!reading) {
    const applied = asWritten(file, { ...edit, oldText: edit.newText });
    return { kind: applied?.starts.length === 1 ? 'already-applied' : 'missing' };
  }
  const { starts, loose } = reading;
  const chosen = meant(file, starts, edit);
  if (chosen.length === 0) {
    const lines = starts.slice(0, MAX_LISTED).map((start) => file.slice(0, start).split('\n').length);
    return { kind: 'ambiguous', lines };
  }
  const places = chosen.flatMap((start) => reading.placeAt(start) ?? []);
  if (places.length < chosen.length) return { kind: 'missing' };
  return places.every((place) => isRepeat(file, place))
    ? { kind: 'already-applied' }
    : { kind: 'found', places, loose };
}
