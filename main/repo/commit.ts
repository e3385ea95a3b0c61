import { spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import type { FileEntry, FileMode } from '../../shared/candidate.ts';
import { Fault } from '../../shared/fault.ts';
import { modeOf, statOf } from './disk.ts';
import { git, gitArguments, gitEnvironment, gitLine, recordsOf } from './git.ts';
import { emptyListing, folderAt, type Source, Tally } from './listing.ts';
import type { Objects, Stored } from './objects.ts';
import { malformed, nameOf } from './paths.ts';
import { listIgnored, storeFile, takeFile, unreadable } from './working-tree.ts';

export const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\noid sha256:([0-9a-f]{64})\r?\n/;

/** A larger blob is streamed. */
const HELD_BYTES = 64 * 1024;

function badBase(cause: string, remedy: string): Fault {
  return new Fault('bad-base', 'task', cause, remedy);
}

/** The stored bytes of one repository's blobs, unfiltered, through one `git cat-file`. */
class Blobs {
  readonly dir: string;
  #input: NodeJS.WritableStream | undefined;
  #output: AsyncIterator<Buffer> | undefined;
  #pending: Buffer = Buffer.alloc(0);
  #stop = (): void => {};

  constructor(dir: string) {
    this.dir = dir;
  }

  /** Must be read to its end. */
  async *read(id: string, size: number): AsyncGenerator<Buffer> {
    if (!this.#input) {
      const options = { env: gitEnvironment(), windowsHide: true };
      const child = spawn('git', gitArguments(this.dir, ['cat-file', '--batch']), options).on('error', () => {});
      child.stderr.resume();
      this.#input = child.stdin.on('error', () => {});
      this.#output = child.stdout[Symbol.asyncIterator]();
      this.#stop = () => {
        child.stdin.destroy();
        child.stdout.destroy();
      };
    }
    this.#input.write(`${id}\n`);
    let header = '';
    while (!header.endsWith('\n')) header += await this.#next(this.#pending.indexOf(10) + 1 || 1);
    if (header !== `${id} blob ${size}\n`) throw this.#missing();
    for (let left = size; left > 0; ) {
      const chunk = await this.#next(left);
      left -= chunk.length;
      yield chunk;
    }
    await this.#next(1);
  }

  close(): void {
    this.#stop();
  }

  async #next(most: number): Promise<Buffer> {
    if (this.#pending.length === 0) {
      const next = await this.#output?.next();
      if (!next || next.done) throw this.#missing();
      this.#pending = next.value;
    }
    const chunk = this.#pending.subarray(0, most);
    this.#pending = this.#pending.subarray(chunk.length);
    return chunk;
  }

  #missing(): Fault {
    return badBase(`${this.dir} lacks some files of the base commit.`, 'Fetch them, or leave `base` out.');
  }
}

interface Blob {
  from: Blobs;
  id: string;
  mode: FileMode;
  size: number;
}

async function storeBlob(objects: Objects, { from, id, size }: Blob): Promise<Stored | null> {
  const chunks = from.read(id, size);
  const first: Buffer[] = [];
  for (let held = 0; held <= HELD_BYTES; ) {
    const next = await chunks.next();
    if (next.done) break;
    first.push(next.value);
    held += next.value.length;
  }
  const head = Buffer.concat(first);
  if (head.length > HELD_BYTES) {
    return objects.putChunks(
      (async function* () {
        yield head;
        yield* chunks;
      })(),
    );
  }
  const large = LFS_POINTER.exec(head.toString('latin1', 0, 200))?.[1];
  if (!large) return objects.put(head);
  const gitDir = resolve(from.dir, await gitLine(from.dir, ['rev-parse', '--git-common-dir']));
  const file = join(gitDir, 'lfs', 'objects', large.slice(0, 2), large.slice(2, 4), large);
  return statOf(file) ? storeFile(objects, file) : objects.put(head);
}

/** The files of the commit that `base` names, with its submodules, and the ignored files that were asked for. */
export async function openCommit(objects: Objects, root: string, base: string, ignored: string[]): Promise<Source> {
  const listing = emptyListing();
  const tally = new Tally();
  const blobs = new Map<string, Blob>();
  const readers: Blobs[] = [];

  function add(path: string, size: number, stamp: number): void {
    tally.add(path, size);
    const name = nameOf(path);
    const folder = folderAt(listing, path.slice(0, -name.length));
    folder.names.push(name);
    folder.stamps.push(stamp);
  }

  async function addCommit(prefix: string, name: string): Promise<void> {
    const from = new Blobs(join(root, prefix));
    readers.push(from);
    const asked = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
    const commit = await gitLine(from.dir, asked, [0, 1]);
    if (!commit && prefix) throw badBase(`The submodule ${prefix} lacks commit ${name}.`, 'Fetch it there.');
    if (!commit) throw badBase(`"${name}" is not a commit here.`, 'Name a branch, tag or commit, or leave `base` out.');
    for (const row of recordsOf(await git(from.dir, ['ls-tree', '-rlz', commit]))) {
      const tab = row.indexOf('\t');
      const [bits = '', , id = '', size = ''] = row.slice(0, tab).split(/ +/);
      const path = prefix + row.slice(tab + 1);
      const flaw = path.includes('\ufffd') ? 'its name is not UTF-8' : malformed(path);
      if (flaw) throw unreadable(path, flaw);
      const mode = modeOf(Number.parseInt(bits, 8));
      if (!mode) {
        if (statOf(join(root, path, '.git'))) await addCommit(`${path}/`, id);
      } else if (Number.isNaN(Number(size))) {
        throw badBase(`git has no copy of ${path} as of "${base}".`, 'Fetch it, or leave `base` out.');
      } else {
        blobs.set(path, { from, id, mode, size: Number(size) });
        add(path, Number(size), Number.parseInt(id.slice(0, 13), 16) + Number(bits));
      }
    }
  }

  await addCommit('', base);
  for (const path of await listIgnored(root, ignored)) {
    if (!blobs.has(path) && !path.endsWith('/')) add(path, statOf(join(root, path))?.size ?? 0, 0);
  }
  return {
    listing,
    async take(path): Promise<FileEntry | null> {
      const blob = blobs.get(path);
      if (!blob) return takeFile(objects, root, path, false);
      const stored = await storeBlob(objects, blob);
      return stored && { hash: stored.hash, mode: blob.mode, size: stored.size };
    },
    close() {
      for (const reader of readers) reader.close();
    },
  };
}
