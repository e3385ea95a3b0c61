import type { Action } from '../action.ts';

/** What some stretch of a reply asks for, and the offset at which that stretch ends. */
export interface Parsed {
  actions: Action[];
  end: number;
}

/** The place in a reply at which a form begins. */
export interface Spot {
  text: string;
  /** The match of the form's `opens`. */
  opening: RegExpExecArray;
  /** The offset just after it. */
  after: number;
  /** The prose since the last thing that was asked for. */
  lead: string;
  inFence: boolean;
  /** The file of the edit just before this one, which a block without a path goes on with. */
  lastPath: string | null;
  isFile(path: string): boolean;
}

/** One way of asking for something in a reply's text. */
export interface Form {
  /** An `edit` or `code` is content, and so never counts as quoted. `json` is a call with nothing to mark it. */
  kind: 'edit' | 'code' | 'command' | 'call' | 'json';
  /** With no named group and no back reference, since all forms' patterns are joined into one. */
  opens: RegExp;
  /** Null, or no actions, when the text only looked like this form. */
  read(spot: Spot): Parsed | null;
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  return placed(pattern, at, 'y').exec(text);
}

export function findFrom(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  return placed(pattern, at, 'g').exec(text);
}

/** The offset after `pattern` if it stands at `at`, else `at`. */
export function skip(pattern: RegExp, text: string, at: number): number {
  return at + (matchAt(pattern, text, at)?.[0].length ?? 0);
}

/** The lines from `at` on, each with the offset of its end. */
export function* linesFrom(text: string, at: number): Generator<{ line: string; end: number }> {
  for (let start = at; start < text.length; ) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    yield { line: text.slice(start, end), end };
    start = end + 1;
  }
}

export function withoutMargin(line: string, margin: string): string {
  return line.startsWith(margin) ? line.slice(margin.length) : line;
}

export function asText(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

function placed(pattern: RegExp, at: number, flag: 'y' | 'g'): RegExp {
  const copy = new RegExp(pattern, pattern.flags + flag);
  copy.lastIndex = at;
  return copy;
}
