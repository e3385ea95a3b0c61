import { isUtf8 } from 'node:buffer';
import { formatBytes, formatCount } from '../../shared/format.ts';
import { Refusal } from '../agent/action.ts';
import type { Attempt, LeftOut } from '../agent/attempt.ts';
import { keepUnchangedLines } from '../agent/edit/unchanged-lines.ts';
import { clip, isBinary } from '../agent/excerpt.ts';
import { requireNewPath } from '../agent/tools/paths.ts';
import { Workspace } from '../agent/workspace.ts';
import { LIMITS } from '../repo/limits.ts';
import { quote } from '../sandbox/cell/shell.ts';
import type { Room } from '../sandbox/sandbox.ts';
import { failures } from './failures.ts';

const MOST_PATHS = 1000;
/** Two rows for each of those paths, at their longest. */
const LISTING_BYTES = 8 * 2 ** 20;
/** `comm` puts a tab before what only the second listing has. */
const ROW = /^(\t?)(\w) ([0-7]+) (\d+) \S+ (.+)$/s;

interface Found {
  isFile: boolean;
  isExecutable: boolean;
  size: number;
}

/**
 * A line of shell that writes a sorted row for each file: kind, mode, size, then inode and change time, which no
 * program can set back. It fails on a folder that it cannot read, whose files would otherwise seem deleted.
 */
function listInto(file: string): string {
  return `find . ! -type d -printf '%y %m %s %i:%C@ %P\\0' >${file} && LC_ALL=C sort -z -o ${file} ${file}`;
}

/** The paths whose rows differ between two listings. Null is one that has gone. */
function changesIn(listing: Buffer): Map<string, Found | null> {
  const tooMany = failures.incomplete(`it changed more than ${formatCount(MOST_PATHS)} files.`);
  if (listing.length > LISTING_BYTES) throw tooMany;
  if (!isUtf8(listing)) throw failures.incomplete("a file's name is not UTF-8.");
  const changes = new Map<string, Found | null>();
  for (const row of listing.toString().split('\0').slice(0, -1)) {
    const [, isPresent, kind, mode = '', size, path] = ROW.exec(row) ?? [];
    if (!path) throw failures.incomplete('its files could not be listed.');
    const found = { isFile: kind === 'f', isExecutable: (Number.parseInt(mode, 8) & 0o100) > 0, size: Number(size) };
    if (isPresent || !changes.has(path)) changes.set(path, isPresent ? found : null);
  }
  if (changes.size > MOST_PATHS) throw tooMany;
  return changes;
}

/** Brings an agent's edits out of its cell. Nothing found there is trusted: each path passes the task's scope first. */
export class Collector {
  readonly #attempt: Attempt;
  readonly #room: Room;
  readonly #before: string;
  readonly #reported = new Set<string>();
  /** What the last collection could not take. */
  leftOut: LeftOut[] = [];

  constructor(attempt: Attempt, room: Room) {
    this.#attempt = attempt;
    this.#room = room;
    this.#before = quote(`${room.temp}/files-before`);
  }

  /** Call before the agent starts. */
  async begin(): Promise<void> {
    await this.#room.shell.ask(`(cd ${quote(this.#room.work)} && ${listInto(this.#before)})`);
  }

  /** The tree as the attempt began with it. */
  start(): Workspace {
    const { snapshot, judge, head } = this.#attempt;
    return new Workspace(snapshot, (path) => judge.scope.isHidden(path), head?.overlay);
  }

  /** Why this path may not be written, in words for the model, or null. */
  async refusal(path: string, tree: Workspace = this.start()): Promise<string | null> {
    try {
      // A held-out file is refused in the scope's own words, which do not tell that it exists.
      if (!tree.has(path) && !this.#attempt.judge.scope.isHidden(path)) requireNewPath(tree, path);
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
    return this.#attempt.judge.scope.refusal(path);
  }

  /** The tree with the edits that count. Each one that does not is recorded once. */
  async collect(): Promise<Workspace> {
    const { shell, work, temp } = this.#room;
    const after = quote(`${temp}/files-after`);
    const differing = `${listInto(after)} && LC_ALL=C comm -z -3 ${this.#before} ${after} | head -c ${LISTING_BYTES + 1}`;
    const changes = changesIn(await shell.read(`(cd ${quote(work)} && [ -f ${this.#before} ] && ${differing})`));
    const tree = this.start();
    let bytes = 0;
    this.leftOut = [];
    // Deletions come first, since they may free a name.
    for (const [path, found] of [...changes].sort(([, a], [, b]) => Number(a !== null) - Number(b !== null))) {
      const refusal = (await this.refusal(path, tree)) ?? (found && flawOf(path, found));
      if (refusal) this.#report(path, refusal);
      else if (!found) tree.remove(path);
      else {
        bytes += found.size;
        if (bytes > LIMITS.candidateBytes)
          throw failures.incomplete(`it is over ${formatBytes(LIMITS.candidateBytes)}.`);
        await this.#take(tree, path, found);
      }
    }
    return tree;
  }

  /** The agents' editors save a whole file as UTF-8 with line ends of their choice, whatever it had. */
  async #take(tree: Workspace, path: string, { size, isExecutable }: Found): Promise<void> {
    const next = await this.#read(path, size);
    const old = tree.has(path) ? await tree.read(path) : null;
    const isText = old && old.length > 0 && !isBinary(old) && !isBinary(next);
    const { bytes, written } = isText ? keepUnchangedLines(old, next) : { bytes: next, written: '' };
    if (old && !isUtf8(old) && /[^\0-\x7F]/.test(written)) {
      this.#report(path, `${path} is not UTF-8, and a changed line of it has more than ASCII.`);
    } else tree.write(path, bytes, isExecutable ? 'executable' : 'file');
  }

  async #read(path: string, size: number): Promise<Buffer> {
    const file = quote(`${this.#room.work}/${path}`);
    const bytes = await this.#room.shell.read(`[ ! -f ${file} ] || [ -L ${file} ] || head -c ${size + 1} ${file}`);
    if (bytes.length !== size) throw failures.incomplete('a file changed while it was read.');
    return bytes;
  }

  #report(path: string, refusal: string): void {
    const note = clip(`Left out of the candidate: ${refusal}`, 300);
    // What an agent's tools leave lying about, such as caches, is no part of its work.
    if (this.#attempt.snapshot.files.has(path) && !this.#attempt.judge.scope.isHidden(path))
      this.leftOut.push({ path, why: note });
    if (this.#reported.has(path)) return;
    this.#reported.add(path);
    this.#attempt.emit({ type: 'tool', name: 'collect', path: clip(path, 300), outcome: 'refused', note });
  }
}

function flawOf(path: string, { isFile, size }: Found): string | null {
  if (!isFile) return `${path} is not a regular file.`;
  return size > LIMITS.editBytes ? `${path} is larger than ${formatBytes(LIMITS.editBytes)}.` : null;
}
