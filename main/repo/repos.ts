import type { Candidate, Change, FileDiff, FileEntry } from '../../shared/candidate.ts';
import type { Head } from '../../shared/head.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import type { Claims } from './claims.ts';
import type { Contents } from './diff.ts';

/** Where a candidate was made. */
export interface Origin {
  repo: string;
  snapshot: string;
}

/** Stored bytes that jobs need. */
export interface Needs {
  snapshots: string[];
  changes: Change[];
}

/** Users' repositories and our own store of their bytes. Only `write` and `recover` ever touch a repository. */
export interface Repos {
  /** The root of the repository around `dir`. */
  findRoot(dir: string): Promise<string>;
  /** What the working tree around `dir` has checked out. */
  head(dir: string): Promise<Head>;
  /** The working tree around `dir`, if it is not `root` but belongs to the same repository. */
  otherWorktree(root: string, dir: string): Promise<string | null>;
  /** The working tree as it stands, or the commit that `base` names. */
  snapshot(root: string, options: { base?: string; includeIgnored: string[] }): Promise<Snapshot>;
  load(root: string, id: string): Promise<Snapshot>;
  /** A snapshot with no files. */
  empty(root: string): Promise<Snapshot>;
  /** The stored bytes of one side of a change. */
  read(entry: FileEntry): Buffer;
  derive(snapshot: Snapshot, overlay: Overlay): Promise<Snapshot>;
  /** Stores the overlay's bytes. Entries that change nothing are left out. */
  freeze(snapshot: Snapshot, overlay: Overlay): Promise<Candidate>;
  /** The changes, hunks unaltered, on a tree that may have moved on. Throws `conflict`, naming file and line. */
  merge(changes: Change[], onto: Snapshot): Promise<Overlay>;
  /** The bytes of these changes, as a reviewer is shown them. */
  contents(changes: Change[], maskedAs: Origin): Promise<Contents>;
  /** With `maskedAs`, that snapshot's secrets are masked. */
  diff(changes: Change[], maskedAs?: Origin): Promise<FileDiff[]>;
  /** A patch that `git apply` takes, unless a secret in it was masked. */
  patch(changes: Change[], maskedAs?: Origin): Promise<Buffer>;
  /** What a unified diff makes of a snapshot. Throws `bad-patch`. */
  readPatch(snapshot: Snapshot, patch: string): Promise<Overlay>;
  /**
   * Writes the changes into the working tree, all or nothing; throws `conflict` unless every file is as `before`
   * says. `record` runs once the files are in place. Should it throw, or the process die first, they are put back.
   */
  write(root: string, changes: Change[], key: string, record: () => void): Promise<void>;
  /** Rolls back each interrupted `write` that was not recorded under its key. */
  recover(wasRecorded: (key: string) => boolean): Promise<void>;
  /** Frees all stored bytes that these do not need. Only called while nothing else here runs. */
  collect(keep: Needs): Promise<void>;
  /** Whether these snapshots, and both sides of these changes, are stored. */
  has(needs: Needs): boolean;
  readonly claims: Claims;
}
