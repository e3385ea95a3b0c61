import type { FileEntry } from '../../shared/candidate.ts';
import { sha256 } from '../platform/hash.ts';
import { type Content, contentOf, putFiles } from './cell/files.ts';
import type { Changes } from './cell/pool.ts';
import type { Context } from './context.ts';
import type { Mount } from './driver.ts';

/** Up to here, sending files to every cell is quicker than keeping them beneath it. */
const FEW = { files: 400, bytes: 8 * 2 ** 20 };
const BASES_TRIED = 3;

/** Splits a snapshot into what stays on the sandbox's side and what travels to each cell. */
export async function placeTree(context: Context): Promise<{ layers: Mount[]; changes: Changes; large: boolean }> {
  const { driver, stores, snapshot, spec } = context;
  const large = !isFew(snapshot.files);
  if (!large || !driver.hidesLayers) return { layers: [], changes: snapshot.files, large };

  const family = `tree-${sha256(snapshot.root).slice(0, 12)}-`;
  const layerOf = (name: string): Mount[] => [{ source: driver.shelf.source(name), at: spec.work }];
  const kept = stores.names(driver.shelf).filter((name) => name.startsWith(family));
  for (const name of kept.slice(0, BASES_TRIED)) {
    const since = snapshot.changesSince(name.slice(family.length));
    const changes = since && new Map(since.map(({ path, after }) => [path, after]));
    if (changes && isFew(changes) && (await stores.has(driver.shelf, [name]))) {
      return { layers: layerOf(name), changes, large };
    }
  }
  const layers = layerOf(family + snapshot.id);
  await stores.ensure(driver.shelf, [family + snapshot.id], context.signal, () =>
    context.pool.use(driver, { ...spec, writable: layers }, context.signal, ({ shell }) =>
      putFiles(shell, spec.work, contents(context)),
    ),
  );
  return { layers, changes: new Map(), large };
}

function isFew(files: ReadonlyMap<string, FileEntry | null>): boolean {
  return files.size <= FEW.files && [...files.values()].reduce((sum, file) => sum + (file?.size ?? 0), 0) <= FEW.bytes;
}

function* contents({ snapshot, onProgress }: Context): Generator<[string, Content]> {
  let done = 0;
  for (const [path, entry] of snapshot.files) {
    if (done++ % 5000 === 0)
      onProgress({ message: 'Copying the repository to the sandbox', done, total: snapshot.files.size });
    yield [path, contentOf(snapshot, entry)];
  }
}
