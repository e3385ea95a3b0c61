import { posix } from 'node:path';
import type { Scope } from '../../verify/judge.ts';
import { type Range, Refusal, type Replacement } from '../action.ts';
import { languageOf } from '../context/languages/index.ts';
import { applyEdit, rewrite } from '../edit/apply.ts';
import { splice } from '../edit/splice.ts';
import { clip, type Excerpt, isWhole, linesIn, linesOf, renderExcerpt, whole } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';
import { openText, requireFile, requireNewPath } from './paths.ts';

const MAX_LISTED = 60;
const NAME_THE_FILE = "Put the file's path alone on the line above the block.";

/** The file tools. Each returns what the model is told, or throws a `Refusal` having changed nothing. */
export class Files {
  readonly #workspace: Workspace;
  readonly #scope: Scope;
  readonly #readBytes: number;
  /** What the model has been shown of each file. */
  readonly #seen = new Map<string, Range[] | 'all'>();

  constructor(workspace: Workspace, scope: Scope, shown: Excerpt[], readBytes: number) {
    this.#workspace = workspace;
    this.#scope = scope;
    this.#readBytes = readBytes;
    for (const excerpt of shown) this.#note(excerpt);
  }

  async read(name: string, asked: Range | null): Promise<string> {
    const listing = this.#workspace.has(name) ? null : this.#list(name);
    if (listing) return listing;
    const { path, bytes } = await openText(this.#workspace, name);
    const lines = linesOf(bytes);
    const { from, to } = asked ?? whole(lines);
    if (asked && from > Math.min(to, lines.length)) throw new Refusal(`${path} has lines 1-${lines.length}.`);
    let left = this.#readBytes;
    const fitting = linesIn(lines, { from, to }).filter((line) => {
      left -= line.length + 1;
      return left >= 0;
    });
    if (fitting.length === 0 && left < 0)
      return `${path}:${from} is too long to show. It begins: ${clip(lines[from - 1] ?? '', 400)}`;
    const excerpt = { path, lines, ranges: [{ from, to: from + fitting.length - 1 }] };
    this.#note(excerpt);
    return (
      renderExcerpt(excerpt) + (left < 0 ? `\nRead ${path}:${from + fitting.length}-${lines.length} for more.` : '')
    );
  }

  async edit(name: string | null, edits: Replacement[]): Promise<string> {
    const named = name ?? (await this.#onlyFileFor(edits));
    const [first] = edits;
    const isBlank = !this.#workspace.stat(named)?.size;
    if (isBlank && edits.length === 1 && first && !first.oldText.trim()) return this.write(named, first.newText);
    const file = await this.#openForWriting(named);
    let [bytes, loose] = [file.bytes, false];
    for (const edit of edits) {
      const applied = applyEdit(bytes, edit);
      [bytes, loose] = [applied.bytes, loose || applied.loose];
    }
    this.#store(file.path, bytes);
    return `Edited ${file.path}${loose ? " (a loose match; the file's own indentation was kept)" : ''}.`;
  }

  async write(name: string, content: string): Promise<string> {
    if (!this.#workspace.has(name)) {
      requireNewPath(this.#workspace, name);
      await this.#requireWritable(name);
      this.#store(name, rewrite(Buffer.alloc(0), content));
      this.#seen.set(name, 'all');
      return `Created ${name}.`;
    }
    const { path, bytes } = await this.#openForWriting(name);
    if (bytes.length > 0 && this.#seen.get(path) !== 'all') {
      throw new Refusal('You have not seen all of this file. Edit only the lines that change.');
    }
    this.#store(path, rewrite(bytes, content));
    return `Wrote ${path}.`;
  }

  /** A code block is a new file, or holds definitions of one file that was shown. Empty when it changes nothing. */
  async takeCode(heading: string | null, code: string[]): Promise<string> {
    // Models shorten a path to the file's name.
    const shown = [...this.#seen.keys()].find((path) => path.endsWith(`/${heading}`));
    const name = heading === null || this.#workspace.has(heading) ? heading : (shown ?? heading);
    if (name !== null && !this.#workspace.stat(name)?.size) return this.write(name, `${code.join('\n')}\n`);
    if (name !== null) await this.#openForWriting(name);
    const fitting = [];
    for (const [path, seen] of this.#seen) {
      const language = languageOf(path);
      if (!language || (name ?? path) !== path || !this.#workspace.has(path)) continue;
      if (name === null && (await this.#scope.refusal(path))) continue;
      const { bytes } = await this.#openForWriting(path);
      const spliced = splice(linesOf(bytes), code, language);
      if (spliced) fitting.push({ path, bytes, seen, ...spliced });
    }
    const [file, ...others] = fitting;
    if (!file) return '';
    if (others.length > 0) throw new Refusal(NAME_THE_FILE);
    const { path, bytes, seen, text, replaced } = file;
    // After an edit no ranges are left, and the model is given the benefit of the doubt.
    const wasShown = (line: number): boolean =>
      seen === 'all' || seen.length === 0 || seen.some(({ from, to }) => from <= line && line <= to);
    if (!replaced.every(({ from, to }) => wasShown(from) && wasShown(to))) {
      throw new Refusal('You have not seen all of that definition. Edit only the lines that change.');
    }
    this.#store(path, rewrite(bytes, bytes.at(-1) === 10 ? text : text.slice(0, -1)));
    return `Edited ${path}.`;
  }

  async move(from: string, to: string): Promise<string> {
    requireFile(this.#workspace, from);
    requireNewPath(this.#workspace, to, from === to ? undefined : from);
    await this.#requireWritable(from);
    await this.#requireWritable(to);
    const mode = this.#workspace.stat(from)?.mode ?? 'file';
    if (mode === 'symlink') throw new Refusal(`${from} is a link, which a move could break.`);
    this.#workspace.write(to, await this.#workspace.read(from), mode);
    this.#workspace.remove(from);
    this.#seen.set(to, this.#seen.get(from) ?? []);
    return `Moved ${from} to ${to}.`;
  }

  async delete(path: string): Promise<string> {
    requireFile(this.#workspace, path);
    await this.#requireWritable(path);
    this.#workspace.remove(path);
    return `Deleted ${path}.`;
  }

  #note(excerpt: Excerpt): void {
    const before = this.#seen.get(excerpt.path) ?? [];
    if (before === 'all') return;
    const ranges = [...before, ...excerpt.ranges];
    this.#seen.set(excerpt.path, isWhole({ ...excerpt, ranges }) ? 'all' : ranges);
  }

  #list(folder: string): string | null {
    const prefix = posix.join(folder, '/').replace(/^\.?\/$/, '');
    const inside = this.#workspace.find((path) => path.startsWith(prefix));
    const names = [...new Set(inside.map((path) => prefix + path.slice(prefix.length).replace(/\/.*/s, '/')))];
    const more = names.length > MAX_LISTED ? `\nand ${names.length - MAX_LISTED} more` : '';
    return names.slice(0, MAX_LISTED).join('\n') + more || null;
  }

  /** For a block with no path: the one file, of those shown, that it applies to. */
  async #onlyFileFor(edits: Replacement[]): Promise<string> {
    const fitting: string[] = [];
    for (const path of this.#seen.keys()) {
      try {
        const { bytes } = await openText(this.#workspace, path);
        for (const edit of edits) applyEdit(bytes, edit);
        fitting.push(path);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
    if (!fitting[0] || fitting.length > 1) throw new Refusal(NAME_THE_FILE);
    return fitting[0];
  }

  async #requireWritable(path: string): Promise<void> {
    const refusal = this.#scope.isHidden(path) ? 'That path may not be written.' : await this.#scope.refusal(path);
    if (refusal) throw new Refusal(refusal);
  }

  async #openForWriting(name: string): Promise<{ path: string; bytes: Buffer }> {
    const file = await openText(this.#workspace, name);
    await this.#requireWritable(file.path);
    return file;
  }

  #store(path: string, bytes: Buffer): void {
    this.#workspace.write(path, bytes);
    // The lines have shifted, so the ranges no longer say what was seen.
    if (this.#seen.get(path) !== 'all') this.#seen.set(path, []);
  }
}
