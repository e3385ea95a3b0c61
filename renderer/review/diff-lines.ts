import type { Hunk } from '../../shared/candidate.ts';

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

export interface Pair {
  left: Line | null;
  right: Line | null;
}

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
function pairUp(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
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

const known = new WeakMap<Hunk, { lines: Line[]; pairs: Pair[] }>();

/** A hunk's lines, one after another and side by side. They are made once, so that they keep their colours. */
export function readHunk(path: string, hunk: Hunk): { lines: Line[]; pairs: Pair[] } {
  let read = known.get(hunk);
  if (!read) {
    const lines = linesOf(path, hunk);
    read = { lines, pairs: pairUp(lines) };
    known.set(hunk, read);
  }
  return read;
}
