import { join } from 'node:path';
import type { Change } from '../../shared/candidate.ts';
import type { Home } from '../platform/home.ts';
import { freeze } from './candidates.ts';
import { openCommit } from './commit.ts';
import { diffOf, patchOf } from './diff.ts';
import { findRoot } from './git.ts';
import { otherWorktree, readHead } from './head.ts';
import { Importer } from './importer.ts';
import { merge } from './merge.ts';
import { Objects } from './objects.ts';
import { readPatch } from './read-patch.ts';
import type { Repos } from './repos.ts';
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

  return {
    findRoot,
    head: readHead,
    otherWorktree,
    async snapshot(root, { base, includeIgnored }) {
      const id = await (base === undefined
        ? importer.import(`tree ${root}`, () => openWorkingTree(objects, root, includeIgnored))
        : importer.import(`commit ${root}`, () => openCommit(objects, root, base, includeIgnored)));
      return openSnapshot(objects, trees, root, id);
    },
    load: async (root, id) => openSnapshot(objects, trees, root, id),
    async derive(snapshot, overlay) {
      const { changes } = freeze(objects, trees, snapshot, overlay);
      const tree = trees.edit(
        snapshot.id,
        changes.map(({ path, after }) => [path, after]),
      );
      return openSnapshot(objects, trees, snapshot.root, tree.hash);
    },
    freeze: async (snapshot, overlay) => freeze(objects, trees, snapshot, overlay),
    merge: async (changes, onto) => merge(objects, trees, changes, onto),
    diff: async (changes) => changes.map((change) => diffOf(objects, change)),
    patch: async (changes) => Buffer.from(changes.map((change) => patchOf(objects, change)).join('')),
    readPatch,
    async write(root, changes, key, record) {
      await objects.secure(hashesOf(changes));
      writer.write(root, changes, key, record);
    },
    recover: async (wasRecorded) => writer.recover(wasRecorded),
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
