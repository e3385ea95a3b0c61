import { join } from 'node:path';
import type { Change, FileEntry } from '../../shared/candidate.ts';
import { fs, loadJson, saveJson, statOf } from './disk.ts';
import { foldersOf } from './paths.ts';

interface Trace {
  path: string;
  bits: number;
  /** A folder that stood empty before anything was written into it. */
  wasEmpty?: boolean;
}

/** What a `Change` cannot say and an undo must bring back: exact permission bits, and folders that stood empty. */
export class Traces {
  readonly #file: string;
  readonly #traces: Map<string, Trace>;

  constructor(file: string) {
    this.#file = file;
    this.#traces = new Map(loadJson<[string, Trace][]>(file));
  }

  /** Notes what these changes are about to remove or fill. */
  note(root: string, changes: Change[]): void {
    const kept = changes.filter(({ before, after }) => before?.mode !== after?.mode);
    for (const { path, before } of kept) {
      const stats = statOf(join(root, path));
      if (before && stats) this.#traces.set(keyOf(root, path, before), { path, bits: stats.mode & 0o7777 });
    }
    for (const path of new Set(kept.flatMap((change) => foldersOf(change.path)))) {
      const key = keyOf(root, path);
      const [stats, old] = [statOf(join(root, path)), this.#traces.get(key)];
      if (stats?.isDirectory()) {
        const wasEmpty = old?.wasEmpty || fs.readdirSync(join(root, path)).length === 0;
        this.#traces.set(key, { path, bits: stats.mode & 0o7777, wasEmpty });
      } else if (old?.wasEmpty) this.#traces.delete(key);
    }
    if (kept.length > 0) saveJson(this.#file, [...this.#traces]);
  }

  /** Of that version of a file, or with no `entry` of a folder. */
  of(root: string, path: string, entry?: FileEntry): Trace | undefined {
    return this.#traces.get(keyOf(root, path, entry));
  }

  keepOnly(changes: Change[]): void {
    const paths = new Set(changes.flatMap(({ path }) => [path, ...foldersOf(path)]));
    const kept = [...this.#traces].filter(([, { path }]) => paths.has(path));
    if (kept.length < this.#traces.size) saveJson(this.#file, kept);
  }
}

function keyOf(root: string, path: string, entry?: FileEntry): string {
  return JSON.stringify([root, path, entry?.mode, entry?.hash]);
}
