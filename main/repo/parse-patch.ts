import type { FileMode } from '../../shared/candidate.ts';
import { Fault } from '../../shared/fault.ts';
import { modeOf } from './disk.ts';
import { decodeLiteral, unquote } from './patch-format.ts';

/** Lines are as `linesOf` gives them. */
export interface PatchHunk {
  /** Counted from 0. */
  start: number;
  before: string[];
  after: string[];
}

export interface FilePatch {
  /** Null for a new file. */
  from: string | null;
  /** Null for a deleted one. */
  to: string | null;
  copy?: boolean;
  mode?: FileMode;
  hunks: PatchHunk[];
  binary?: { before: Buffer; after: Buffer };
}

export function badPatch(cause: string, remedy = 'Make it with `git diff` against the files that it changes.'): Fault {
  return new Fault('bad-patch', 'user', cause, remedy);
}

function pathOf(field: string): string | null {
  const name = unquote(field.replace(/\t.*/s, ''));
  return name === '/dev/null' ? null : name.replace(/^[abciow]\//, '');
}

class PatchReader {
  readonly #lines: string[];
  #at = 0;

  constructor(patch: string) {
    const text = Buffer.from(patch.replace(/^\ufeff/, '')).toString('latin1');
    // A carriage return after a header shows that the patch itself was saved with CRLF.
    this.#lines = text.split(/^(diff --git|\+\+\+) .*\r\n/m.test(text) ? '\r\n' : '\n');
    if (this.#lines.at(-1) === '') this.#lines.pop();
  }

  /** Text between files, such as a commit message or a code fence, is passed over. */
  *files(): Generator<FilePatch> {
    while (this.#at < this.#lines.length) {
      if (this.#line.startsWith('diff --git ') || this.#atNames()) yield this.#file();
      else if (this.#line.startsWith('@@')) throw this.#fault('starts a hunk that belongs to no file');
      else if (/^Binary files .* differ$/.test(this.#line)) throw this.#needsContent();
      else this.#at++;
    }
  }

  get #line(): string {
    return this.#lines[this.#at] ?? '';
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.#line);
    if (match) this.#at++;
    return match;
  }

  #atNames(): boolean {
    return this.#line.startsWith('--- ') && this.#lines[this.#at + 1]?.startsWith('+++ ') === true;
  }

  #fault(what: string, remedy?: string): Fault {
    return badPatch(`Line ${this.#at + 1} of the patch ${what}.`, remedy);
  }

  #needsContent(): Fault {
    return this.#fault('changes a binary file without giving its content whole', 'Change that file by hand.');
  }

  #file(): FilePatch {
    const names = this.#take(/^diff --git (.*)/s)?.[1];
    // Unless the file is renamed, which later lines say, the two names are equally long.
    const path = names === undefined ? null : pathOf(names.slice(0, Math.floor(names.length / 2)));
    const file: FilePatch = { from: path, to: path, hunks: [] };
    const header = /^((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:\w+ )?index) (.*)/s;
    for (let field = this.#take(header); field; field = this.#take(header)) {
      const [, key = '', value = ''] = field;
      if (key === 'new file mode') file.from = null;
      if (key === 'deleted file mode') file.to = null;
      if (key.endsWith(' from')) [file.from, file.copy] = [unquote(value), key === 'copy from'];
      if (key.endsWith(' to')) file.to = unquote(value);
      if (key.endsWith('mode') || / 160000$/.test(value)) {
        const mode = modeOf(Number.parseInt(value.slice(-6), 8));
        if (!mode) throw badPatch(`The patch changes the submodule ${path}.`, 'Leave that part out.');
        if (key.startsWith('new')) file.mode = mode;
      }
    }
    if (this.#take(/^GIT binary patch$/))
      return { ...file, binary: { after: this.#literal(), before: this.#literal() } };
    if (!this.#atNames()) return file;
    [file.from = null, file.to = null] = this.#lines.slice(this.#at, this.#at + 2).map((line) => pathOf(line.slice(4)));
    // `diff -u x.orig x` names one file twice.
    if (names === undefined && file.from && file.to && file.from.startsWith(`${file.to}.`)) file.from = file.to;
    this.#at += 2;
    do file.hunks.push(this.#hunk());
    while (this.#line.startsWith('@@'));
    if (/^[ +-]/.test(this.#line) && this.#line !== '-- ' && !this.#atNames()) {
      throw this.#fault('is past the lines that its hunk counts');
    }
    return file;
  }

  #literal(): Buffer {
    if (!this.#take(/^literal \d+$/)) throw this.#needsContent();
    const start = this.#at;
    while (this.#line !== '') this.#at++;
    const bytes = decodeLiteral(this.#lines.slice(start, this.#at));
    if (!bytes) throw this.#fault('ends binary content that is damaged or too large');
    this.#at++;
    return bytes;
  }

  #hunk(): PatchHunk {
    const range = this.#take(/^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/);
    if (!range) throw this.#fault('should start a hunk, as in "@@ -1,3 +1,4 @@"');
    const [start, removed, added] = [Number(range[1]), Number(range[2] ?? 1), Number(range[3] ?? 1)];
    const hunk: PatchHunk = { start: removed === 0 ? start : start - 1, before: [], after: [] };
    while (hunk.before.length < removed || hunk.after.length < added) {
      // Editors and `diff.suppressBlankEmpty` drop the space before an empty line.
      const sign = this.#line.charAt(0) || ' ';
      const fits = (sign === '+' || hunk.before.length < removed) && (sign === '-' || hunk.after.length < added);
      if (this.#at >= this.#lines.length || !' +-'.includes(sign) || !fits) {
        throw this.#fault('does not agree with the lines that its hunk counts');
      }
      const text = this.#line.slice(1);
      this.#at++;
      const line = this.#take(/^\\/) ? text : `${text}\n`;
      if (sign !== '+') hunk.before.push(line);
      if (sign !== '-') hunk.after.push(line);
    }
    return hunk;
  }
}

/** Reads a unified diff, with or without git's extensions. */
export function parsePatch(patch: string): FilePatch[] {
  const files = [...new PatchReader(patch).files()];
  if (files.length === 0) throw badPatch('The patch is not a unified diff.');
  return files;
}
