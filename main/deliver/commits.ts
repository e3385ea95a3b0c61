import { join } from 'node:path';
import type { Overlay } from '../platform/tree.ts';
import { fs } from '../repo/disk.ts';
import { checkIn, type Entries, indexInfo } from './entries.ts';
import { type Git, NO_HOOKS } from './git.ts';

export interface NewCommit {
  files: Overlay;
  message: string;
}

/** Throws `no-identity` now, rather than after the checks have run. */
export async function requireIdentity(git: Git): Promise<void> {
  await Promise.all(['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT'].map((name) => git.run(['var', name])));
}

/**
 * Stores these commits, each on top of the one before, and returns their ids. Nothing refers to them yet: they are
 * built in an index of their own, in a folder under `scratch`. `entries` are those of `parent`.
 */
export async function storeCommits(
  git: Git,
  scratch: string,
  parent: string | null,
  entries: Entries,
  commits: NewCommit[],
): Promise<string[]> {
  // Unlike `git commit`, `commit-tree` does not read this setting.
  const signs = (await git.line(['config', '--bool', 'commit.gpgSign'], { accepted: [0, 1] })) === 'true';
  fs.mkdirSync(scratch, { recursive: true });
  const dir = fs.mkdtempSync(join(scratch, 'index-'));
  const own = [...NO_HOOKS, '-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  const inIndex = (args: string[], input?: string): Promise<string> =>
    git.line([...own, ...args], { env: { GIT_INDEX_FILE: join(dir, 'index') }, input });
  try {
    await inIndex(['read-tree', parent ?? '--empty']);
    const [ids, held] = [[] as string[], new Map(entries)];
    for (const { files, message } of commits) {
      const edits = await checkIn(git, held, files);
      for (const { path, after } of edits) {
        if (after) held.set(path, after);
        else held.delete(path);
      }
      await inIndex(['update-index', '-z', '--index-info'], indexInfo(edits));
      // A partial clone lacks the files that it has not checked out.
      const tree = await inIndex(['write-tree', '--missing-ok']);
      const last = ids.at(-1) ?? parent;
      const args = ['commit-tree', ...(signs ? ['-S'] : []), ...(last ? ['-p', last] : []), tree];
      ids.push(await git.line(['-c', 'i18n.commitEncoding=UTF-8', ...args], { input: `${message}\n` }));
    }
    return ids;
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}
