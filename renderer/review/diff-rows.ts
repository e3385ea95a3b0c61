import type { FileDiff, Hunk } from '../../shared/candidate.ts';
import type { Flag } from '../../shared/evidence.ts';

export type Layout = 'unified' | 'split';

/** Consecutive lines of one version of a file, which the highlighter reads together. */
export interface Passage {
  path: string;
  lines: string[];
}

export interface Line {
  kind: 'same' | 'removed' | 'added';
  text: string;
  oldNumber: number | null;
  newNumber: number | null;
  /** `cr`: it ends in CR LF. `none`: the file ends with no newline. */
  ending: 'lf' | 'cr' | 'none';
  /** The line that it replaces or is replaced by. */
  twin: Line | null;
  passage: Passage;
  indexInPassage: number;
}

export type Row = { file: number } & (
  | { type: 'file'; diff: FileDiff }
  | { type: 'gap'; lines: number }
  | { type: 'line'; line: Line }
  | { type: 'pair'; left: Line | null; right: Line | null }
  | { type: 'remark'; text: string }
  | { type: 'flag'; flag: Flag }
);

/** Bounds the highlighter's work for one screenful. */
const PASSAGE_LINES = 200;

function passageWriter(path: string): (text: string) => Pick<Line, 'passage' | 'indexInPassage'> {
  let passage: Passage = { path, lines: [] };
  return (text) => {
    if (passage.lines.length === PASSAGE_LINES) passage = { path, lines: [] };
    return { passage, indexInPassage: passage.lines.push(text) - 1 };
  };
}

function linesOf(path: string, hunk: Hunk): Line[] {
  const [writeOld, writeNew] = [passageWriter(path), passageWriter(path)];
  let [oldNumber, newNumber] = [hunk.old_start, hunk.new_start];
  const lines: Line[] = [];
  for (const raw of hunk.lines) {
    const last = lines.at(-1);
    if (raw[0] === '\\') {
      if (last?.ending === 'cr') last.text += '\r';
      if (last) last.ending = 'none';
      continue;
    }
    const kind = raw[0] === '+' ? 'added' : raw[0] === '-' ? 'removed' : 'same';
    const ending = raw.endsWith('\r') ? 'cr' : 'lf';
    const text = raw.slice(1, ending === 'cr' ? -1 : undefined);
    if (kind === 'same') writeOld(text);
    lines.push({
      kind,
      text,
      ending,
      oldNumber: kind === 'added' ? null : oldNumber++,
      newNumber: kind === 'removed' ? null : newNumber++,
      twin: null,
      ...(kind === 'removed' ? writeOld(text) : writeNew(text)),
    });
  }
  return lines;
}

/** Puts each run of removed lines beside the added lines that follow it, and makes twins of them. */
function pairUp(lines: Line[]): { left: Line | null; right: Line | null }[] {
  const pairs: ReturnType<typeof pairUp> = [];
  let unmatched = 0;
  for (const [index, line] of lines.entries()) {
    if (line.kind === 'same' || (line.kind === 'removed' && lines[index - 1]?.kind !== 'removed')) {
      unmatched = pairs.length + (line.kind === 'same' ? 1 : 0);
    }
    const open = line.kind === 'added' ? pairs[unmatched++] : undefined;
    if (open?.left) [open.right, open.left.twin, line.twin] = [line, line, open.left];
    else pairs.push({ left: line.kind === 'added' ? null : line, right: line.kind === 'removed' ? null : line });
  }
  return pairs;
}

function remarkOn({ binary, hunks, old_mode, new_mode }: FileDiff): string | null {
  if (binary) return 'A binary file: its bytes are not shown.';
  if (hunks.length > 0) return null;
  return old_mode && new_mode ? 'The contents are the same.' : 'An empty file.';
}

function rowsOfFile(diff: FileDiff, file: number, flags: Flag[], layout: Layout): Row[] {
  const unplaced = Map.groupBy(flags, (flag) => flag.line);
  const body: Row[] = [];
  function addFlagsOf(line: Line | null): void {
    if (!line?.newNumber) return;
    for (const flag of unplaced.get(line.newNumber) ?? []) body.push({ file, type: 'flag', flag });
    unplaced.delete(line.newNumber);
  }

  let lastShown = 0;
  for (const hunk of diff.hunks) {
    const lines = linesOf(diff.path, hunk);
    const skipped = hunk.old_start - lastShown - 1;
    if (skipped > 0) body.push({ file, type: 'gap', lines: skipped });
    lastShown = lines.findLast((line) => line.oldNumber)?.oldNumber ?? lastShown;
    const pairs = pairUp(lines);
    for (const item of layout === 'split' ? pairs : lines) {
      body.push('kind' in item ? { file, type: 'line', line: item } : { file, type: 'pair', ...item });
      addFlagsOf('kind' in item ? item : item.right);
    }
  }

  // A flag on the whole file, or on a line that the diff does not show, goes under the file's name.
  const above = [...unplaced.values()].flat().map((flag): Row => ({ file, type: 'flag', flag }));
  const remark = remarkOn(diff);
  return [
    { file, type: 'file', diff },
    ...above,
    ...(remark ? [{ file, type: 'remark', text: remark } as const] : []),
    ...body,
  ];
}

function linesIn(row: Row): (Line | null)[] {
  return row.type === 'pair' ? [row.left, row.right] : row.type === 'line' ? [row.line] : [];
}

/** Where to go on reading in `rows`, having been at `row` of the other layout. */
export function indexLike(row: Row, rows: Row[]): number {
  const line = linesIn(row).find(Boolean);
  const isThatLine = (other: Line | null): boolean =>
    other?.oldNumber === line?.oldNumber && other?.newNumber === line?.newNumber;
  return rows.findIndex((other) => other.file === row.file && (!line || linesIn(other).some(isThatLine)));
}

/** A whole candidate as one flat list, so that it can be scrolled through and drawn in part. */
export function rowsOf(files: FileDiff[], flags: Flag[], layout: Layout): Row[] {
  const flagsByPath = Map.groupBy(flags, (flag) => flag.path);
  return files.flatMap((diff, file) => rowsOfFile(diff, file, flagsByPath.get(diff.path) ?? [], layout));
}
