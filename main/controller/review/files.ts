// The user's files, as apply and undo read them.
import type { Change } from '../../../shared/candidate.ts';
import type { Contract } from '../../../shared/contract.ts';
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
