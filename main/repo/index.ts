import { join } from 'node:path';
import type { Change } from '../../shared/candidate.ts';
import type { Home } from '../platform/home.ts';
import type { Snapshot } from '../platform/tree.ts';
import { freeze } from './candidates.ts';
import { Claims } from './claims.ts';
import { openCommit } from './commit.ts';
import { type Contents, diffOf, patchOf } from './diff.ts';
import { findRoot } from './git.ts';
import { otherWorktree, readHead } from './head.ts';
import { Importer } from './importer.ts';
import { merge } from './merge.ts';
import { Objects } from './objects.ts';
import { readPatch } from './read-patch.ts';
import type { Origin, Repos } from './repos.ts';
import { maskKeyIn } from './secrets/key.ts';
import { maskedContents } from './secrets/masked-changes.ts';
import { Masker } from './secrets/masker.ts';
import { secretsOf } from './secrets/survey.ts';
import { openSnapshot } from './snapshot.ts';
import { Trees } from './trees.ts';
import { openWorkingTree } from './working-tree.ts';
import { Writer } from './writer.ts';

function hashesOf(changes: Change[]): string[] {
  return changes.flatMap(({ before, after }) => [before, after]).flatMap((entry) => entry?.hash ?? []);
}

export function createRepos(home: Home): Repos {
  const dir = join(home.dir, 'repo');
  // After damage nothing is taken on trust: the next snapshot reads every file again.
  const objects = new Objects(join(dir, 'objects'), () => importer.keepOnly(new Set()));
  const trees = new Trees(objects);
  const importer: Importer = new Importer(join(dir, 'seen'), trees);
  const writer = new Writer(dir, objects);
  const maskKey = maskKeyIn(join(dir, 'mask-key.json'));
  const open = (root: string, id: string): Snapshot => openSnapshot(objects, trees, maskKey, root, id);

  async function contentsOf(changes: Change[], maskedAs?: Origin): Promise<Contents> {
    if (!maskedAs) return objects;
    // An applied candidate outlives its snapshot.
    const secrets = objects.has(maskedAs.snapshot) && (await secretsOf(open(maskedAs.repo, maskedAs.snapshot)));
    return maskedContents(objects, changes, secrets ? secrets.masker.fork() : new Masker(maskKey()));
  }

  return {
    findRoot,
    head: readHead,
    otherWorktree,
    async snapshot(root, { base, includeIgnored }) {
      const id = await (base === undefined
        ? importer.import(`tree ${root}`, () => openWorkingTree(objects, root, includeIgnored))
        : importer.import(`commit ${root}`, () => openCommit(objects, root, base, includeIgnored)));
      return open(root, id);
    },
    load: async (root, id) => open(root, id),
    empty: async (root) => open(root, trees.put(new Map()).hash),
    read: ({ hash }) => objects.get(hash),
    async derive(snapshot, overlay) {
      const { changes } = freeze(objects, trees, snapshot, overlay);
      const tree = trees.edit(
        snapshot.id,
        changes.map(({ path, after }) => [path, after]),
      );
      return open(snapshot.root, tree.hash);
    },
    freeze: async (snapshot, overlay) => freeze(objects, trees, snapshot, overlay),
    merge: async (changes, onto) => merge(objects, trees, changes, onto),
    contents: contentsOf,
    async diff(changes, maskedAs) {
      const contents = await contentsOf(changes, maskedAs);
      return changes.map((change) => diffOf(contents, change));
    },
    async patch(changes, maskedAs) {
      const contents = await contentsOf(changes, maskedAs);
      return Buffer.from(changes.map((change) => patchOf(contents, change)).join(''));
    },
    readPatch,
    async write(root, changes, key, record) {
      await objects.secure(hashesOf(changes));
      writer.write(root, changes, key, record);
    },
    recover: async (wasRecorded) => writer.recover(wasRecorded),
    has: ({ snapshots, changes }) => [...snapshots, ...hashesOf(changes)].every((hash) => objects.has(hash)),
    claims: new Claims(join(dir, 'claims'), join(dir, 'objects')),
    async collect({ snapshots, changes }) {
      const [hashes, folders] = [new Set<string>(), new Set<string>()];
      for (const id of snapshots) await trees.mark(id, hashes, folders);
      for (const hash of hashesOf(writer.keepOnly(changes))) hashes.add(hash);
      importer.keepOnly(folders);
      trees.forget();
      await objects.keepOnly(hashes);
    },
  };
}
