import type { FileMode } from '../../shared/candidate.ts';
import { matcher } from '../platform/globs.ts';
import { sha256 } from '../platform/hash.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';

const anyPath = (): boolean => true;

/** Equal for equal edits. */
export function fingerprintOf(overlay: Overlay): string {
  const lines = [...overlay].map(([path, file]) => `${path}\0${file && file.mode + sha256(file.bytes)}`);
  return lines.sort().join('\0');
}

/** The tree as a model sees it: a snapshot under its edits, without the held-out files. */
export class Workspace {
  readonly #snapshot: Snapshot;
  readonly #isHidden: (path: string) => boolean;
  readonly #edits: Map<string, { bytes: Buffer; mode: FileMode } | null>;
  #original: readonly string[] | undefined;

  constructor(snapshot: Snapshot, isHidden: (path: string) => boolean, overlay: Overlay = new Map()) {
    this.#snapshot = snapshot;
    this.#isHidden = isHidden;
    this.#edits = new Map(overlay);
  }

  /** The user's repository. */
  get root(): string {
    return this.#snapshot.root;
  }

  /** A copy, which later edits leave alone. */
  get overlay(): Overlay {
    return new Map(this.#edits);
  }

  get editedBytes(): number {
    return this.#edits.values().reduce((sum, file) => sum + (file?.bytes.length ?? 0), 0);
  }

  copy(): Workspace {
    return new Workspace(this.#snapshot, this.#isHidden, this.#edits);
  }

  /** Equal for equal trees. */
  get fingerprint(): string {
    return fingerprintOf(this.#edits);
  }

  stat(path: string): { size: number; mode: FileMode } | null {
    const edited = this.#edits.get(path);
    const found = edited ? { size: edited.bytes.length, mode: edited.mode } : this.#snapshot.files.get(path);
    return found && edited !== null && !this.#isHidden(path) ? found : null;
  }

  has(path: string): boolean {
    return this.stat(path) !== null;
  }

  /** Hidden and deleted paths too, since telling them apart is slow: ask `has` before using one. */
  everyPath(): readonly string[] {
    this.#original ??= this.#snapshot.where(anyPath);
    const added = [...this.#edits.keys()].filter((path) => !this.#snapshot.files.has(path));
    return added.length > 0 ? this.#original.concat(added) : this.#original;
  }

  /** The first `limit` paths that pass `test`. */
  find(test: (path: string) => boolean, limit = Infinity): string[] {
    const found: string[] = [];
    for (const path of this.everyPath()) {
      if (test(path) && this.has(path) && found.push(path) >= limit) break;
    }
    return found;
  }

  /** At most `limit` paths for each glob. */
  matching(globs: string[], limit = Infinity): string[] {
    const matching = (glob: string): string[] => {
      // Its plain start rules out most paths at a fraction of the cost.
      const [matches, start] = [matcher([glob]), /^(?:\w[\w.-]*\/)*(?=.)/.exec(glob)?.[0] ?? ''];
      return this.find((path) => path.startsWith(start) && matches(path), limit);
    };
    return [...new Set(globs.flatMap((glob) => (this.has(glob) ? glob : matching(glob))))];
  }

  async read(path: string): Promise<Buffer> {
    if (!this.has(path)) throw new Error(`${path} is not in the workspace.`);
    return this.#edits.get(path)?.bytes ?? this.#snapshot.read(path);
  }

  /** With no mode given, a script stays executable, even one that was deleted and is written anew. */
  write(path: string, bytes: Buffer, given?: FileMode): void {
    const original = this.#snapshot.files.get(path);
    const mode = given ?? ((this.stat(path) ?? original)?.mode === 'executable' ? 'executable' : 'file');
    if (original?.mode === mode && original.hash === sha256(bytes)) this.#edits.delete(path);
    else this.#edits.set(path, { bytes, mode });
  }

  /** The paths at which it differs from an earlier copy of itself. */
  differences(copy: Workspace): string[] {
    return [...new Set([...this.#edits.keys(), ...copy.#edits.keys()])].filter((path) => {
      const [ours, theirs] = [this.#edits.get(path), copy.#edits.get(path)];
      return ours !== theirs && !(ours && ours.mode === theirs?.mode && ours.bytes.equals(theirs.bytes));
    });
  }

  /** Makes one path as it is in an earlier copy of itself. */
  restore(copy: Workspace, path: string): void {
    const edit = copy.#edits.get(path);
    if (edit === undefined) this.#edits.delete(path);
    else this.#edits.set(path, edit);
  }

  remove(path: string): void {
    if (this.#snapshot.files.has(path)) this.#edits.set(path, null);
    else this.#edits.delete(path);
  }
}
