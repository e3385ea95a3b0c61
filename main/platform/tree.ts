import type { Change, FileEntry, FileMode } from '../../shared/candidate.ts';

/** A repository's files at one moment. It never changes. Paths are relative, with forward slashes. */
export interface Snapshot {
  /** Depends only on paths, modes and bytes, so equal trees have equal ids. */
  readonly id: string;
  /** The user's repository, which may have moved on since. */
  readonly root: string;
  /** In order of path. A view of shared, stored folders: look up or iterate, but do not copy it. */
  readonly files: ReadonlyMap<string, FileEntry>;
  /**
   * The paths that pass a test of the path alone, in order. Given the same function again, such as one declared at
   * the top of a module, it skips the large folders that have not changed since.
   */
  where(test: (path: string) => boolean): readonly string[];
  /** Throws `too-large` past 32 MiB. */
  read(path: string): Promise<Buffer>;
  /** Where a file's bytes lie on disk, to stream or copy them. Never written to. */
  locate(entry: FileEntry): string;
  /** What turns the snapshot `id` into this one, at the cost of the difference. Null if it is no longer stored. */
  changesSince(id: string): Change[] | null;
  /** Why a candidate may not hold this path (ignored, a secret, in a submodule, beyond a link), as a clause, or null. */
  barred(path: string): Promise<string | null>;
  /** What the masks for its secrets are made with. The same for all snapshots of one home. */
  maskKey(): Buffer;
}

/** Edits laid over a snapshot, in memory. Null deletes a file. */
export type Overlay = ReadonlyMap<string, { bytes: Buffer; mode: FileMode } | null>;
