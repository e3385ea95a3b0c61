// The user's files, as apply and undo read and change them.
import { randomUUID } from 'node:crypto';
import type { Change } from '../../../shared/candidate.ts';
import type { Contract } from '../../../shared/contract.ts';
import type { Actor, Written } from '../../../shared/receipt.ts';
import type { Services } from '../../job/services.ts';
import type { Snapshot } from '../../platform/tree.ts';

export function treeNow({ repos }: Services, { repo, sandbox }: Contract): Promise<Snapshot> {
  return repos.snapshot(repo, { includeIgnored: sandbox?.environment.include_ignored ?? [] });
}

export function reversed(changes: Change[] = []): Change[] {
  return changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

/** What must change in this tree for it to have these changes: nothing, if it has them. Throws `conflict`. */
export async function lacking({ repos }: Services, changes: Change[], tree: Snapshot): Promise<Change[]> {
  return (await repos.freeze(tree, await repos.merge(changes, tree))).changes;
}

/** The user's files and the store change together or not at all, also across a crash. */
export function write(
  { repos, store, journal }: Services,
  root: string,
  changes: Change[],
  record: () => void,
): Promise<void> {
  const key = randomUUID();
  return repos.write(root, changes, key, () =>
    journal.commit(() => {
      store.set('last_write', key);
      record();
    }),
  );
}

export function recordWrite(
  { journal }: Services,
  id: string,
  integration: 'applied' | 'undone',
  by: Actor,
  written: Written,
): void {
  journal.move(
    id,
    { type: integration === 'applied' ? 'apply' : 'undo', written },
    { type: 'integrated', integration, by, reason: null, written },
  );
}
