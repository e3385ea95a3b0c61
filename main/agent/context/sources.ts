import { PathIndex } from '../../syntax/modules/path-index.ts';
import type { Project } from '../../syntax/modules/project.ts';
import { type Outline, outlinerOf } from '../../syntax/outline.ts';
import { isBinary, linesOf, MAX_FILE_BYTES } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';
import { type Definition, definitionsIn, stretch } from './definitions.ts';
import { type Link, linksOf } from './links.ts';

/** However large the repository, finding context reads no more than this, beyond the files that are named to it. */
const ALLOWANCE = { files: 150, bytes: 1_500_000 };
const STRETCH_LINES = 30;
const LOGIC = /[(=]|\b(if|else|for|return)\b/;

export class Source {
  readonly path: string;
  readonly lines: string[];
  /** The same lines with their comments blanked. */
  readonly code: string[];
  /** `code` as one string. */
  readonly text: string;
  readonly definitions: Definition[];
  readonly byName: Map<string, Definition[]>;
  readonly imports: Map<string, Link[]>;

  /** `outline` is null for a file that is not source code. */
  constructor(path: string, lines: string[], outline: Outline | null, project: Project) {
    this.path = path;
    this.lines = lines;
    this.code = outline?.code ?? lines;
    this.text = outline?.code.join('\n') ?? '';
    // An alias never runs, so no fault is looked for there.
    this.definitions = definitionsIn(outline?.entries.filter(({ kind }) => kind !== 'alias') ?? [], this.code);
    // A suite titled after the function that it tests must not hide the import of that function.
    const nameable = this.definitions.filter(({ kind }) => kind !== 'suite' && kind !== 'test');
    this.byName = Map.groupBy(nameable, ({ name }) => name.replace('#', ''));
    const exported = nameable.filter(({ isDefaultExport }) => isDefaultExport);
    if (exported.length > 0) this.byName.set('default', exported);
    this.imports = Map.groupBy(outline ? linksOf(path, outline, project) : [], ({ local }) => local);
  }

  /** The definitions, or for a file that has none, stretches of it. */
  get parts(): Definition[] {
    if (this.definitions.length > 0) return this.definitions;
    return Array.from({ length: Math.max(1, Math.ceil(this.lines.length / STRETCH_LINES)) }, (_, index) =>
      stretch(index * STRETCH_LINES + 1, (index + 1) * STRETCH_LINES, this.lines),
    );
  }

  /** The innermost definition that holds a line, or else the lines near it. */
  around(line: number): Definition {
    return (
      this.definitions.findLast(({ from, to }) => from <= line && line <= to) ??
      stretch(line - 10, line + 5, this.lines)
    );
  }

  /** A class's heading, a record, a constant or a one-line wrapper. */
  isThin({ members, from, to }: Definition): boolean {
    return members.length > 0 || this.code.slice(from, to).filter((line) => LOGIC.test(line)).length <= 1;
  }
}

/** The files read so far, each read once. */
export class Sources implements Project {
  readonly paths: PathIndex;
  readonly mayGuess = true;
  readonly loaded = new Map<string, Source>();
  readonly #workspace: Workspace;
  readonly #left = { ...ALLOWANCE };

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.paths = new PathIndex(workspace);
  }

  /** Null for what is not a text file, and once the allowance is spent, for a file that is not `named`. */
  async open(path: string, named = false): Promise<Source | null> {
    const known = this.loaded.get(path);
    if (known) return known;
    const stat = this.#workspace.stat(path);
    if (!stat || stat.mode === 'symlink' || stat.size > MAX_FILE_BYTES) return null;
    if (!named) {
      if (this.#left.files === 0 || stat.size > this.#left.bytes) return null;
      this.#left.files--;
      this.#left.bytes -= stat.size;
    }
    const bytes = await this.#workspace.read(path);
    if (isBinary(bytes)) return null;
    const [lines, outliner] = [linesOf(bytes), await outlinerOf(path)];
    const source = new Source(path, lines, outliner?.(lines) ?? null, this);
    this.loaded.set(path, source);
    return source;
  }

  async text(path: string): Promise<string> {
    return (await this.open(path))?.lines.join('\n') ?? '';
  }
}
