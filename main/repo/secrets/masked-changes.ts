import type { Change } from '../../../shared/candidate.ts';
import type { Snapshot } from '../../platform/tree.ts';
import type { Contents } from '../diff.ts';
import { parsePatch } from '../parse-patch.ts';
import type { Masker } from './masker.ts';
import { secretsOf } from './survey.ts';

/**
 * The files of these changes as a reviewer is shown them. Only secrets that were there before are masked: what a
 * candidate brings in is for the reviewer to see.
 */
export function maskedContents(objects: Contents, changes: Change[], masker: Masker): Contents {
  for (const { path, before } of changes) if (before) masker.learn(path, objects.get(before.hash));
  return { get: (hash) => masker.maskFile(objects.get(hash)) };
}

/** A reviewer's patch may be made from a masked diff of `changed`. Masks of secrets in other files stay as they are. */
export async function unmaskPatch(patch: string, base: Snapshot, changed: string[]): Promise<string> {
  const masker = (await secretsOf(base)).masker.fork();
  const files: Buffer[] = [];
  for (const path of new Set([...changed, ...parsePatch(patch).flatMap(({ from }) => from ?? [])])) {
    if (!base.files.has(path) || (await base.barred(path))) continue;
    const bytes = await base.read(path);
    masker.learn(path, bytes);
    files.push(bytes);
  }
  // A masker can undo only the masks that it has made.
  for (const bytes of files) masker.maskFile(bytes);
  return masker.unmask(patch);
}
