import { join } from 'node:path';
import { formatBytes } from '../../shared/format.ts';
import type { Snapshot } from '../platform/tree.ts';
import { LFS_POINTER } from './commit.ts';
import { fs, statOf } from './disk.ts';
import type { GitView } from './git-view.ts';
import { LIMITS } from './limits.ts';
import { foldersOf, malformed } from './paths.ts';
import { isCredentialName } from './secrets/files.ts';
import { isSecretFile } from './secrets/find.ts';

export const SECRET = 'it is taken for a secret';
export const IGNORED = 'git ignores it';

function barredByFolder({ root, files }: Snapshot, folder: string): string | null {
  const mode = files.get(folder)?.mode;
  if (mode === 'symlink' || statOf(join(root, folder))?.isSymbolicLink()) return `it lies beyond the link ${folder}`;
  if (mode) return `${folder} is a file`;
  return statOf(join(root, folder, '.git')) ? `it is in the submodule or nested repository ${folder}` : null;
}

async function barredIfNew(root: string, view: GitView, path: string): Promise<string | null> {
  const file = join(root, path);
  const stats = statOf(file);
  if (stats?.isDirectory()) return 'it is a folder';
  if (stats?.isFile() && stats.size <= LIMITS.editBytes && isSecretFile(path, fs.readFileSync(file))) return SECRET;
  // Only an empty folder can be a submodule that was never fetched.
  const empty = foldersOf(path).filter((folder) => {
    return statOf(join(root, folder))?.isDirectory() && fs.readdirSync(join(root, folder)).length === 0;
  });
  const [own, ...outer] = await Promise.all([path, ...empty].map(view.indexed));
  const submodule = empty.find((_, index) => outer[index]?.startsWith('160000', 2));
  if (submodule) return `it is in the submodule ${submodule}`;
  return own?.startsWith('S') && !stats ? 'it is outside the sparse checkout' : null;
}

/** Why a candidate may not hold this path, as a clause, or null. */
export async function barred(
  snapshot: Snapshot,
  view: GitView,
  path: string,
  isFolder: boolean,
): Promise<string | null> {
  const flaw = malformed(path);
  if (flaw) return flaw;
  if (isCredentialName(path)) return SECRET;
  if (isFolder) return 'it is a folder';
  for (const folder of foldersOf(path)) {
    const reason = barredByFolder(snapshot, folder);
    if (reason) return reason;
  }
  const entry = snapshot.files.get(path);
  if (!entry) {
    const reason = await barredIfNew(snapshot.root, view, path);
    if (reason) return reason;
  } else if (entry.size > LIMITS.editBytes) return `it is larger than ${formatBytes(LIMITS.editBytes)}`;
  else {
    const bytes = await snapshot.read(path);
    if (LFS_POINTER.test(bytes.toString('latin1', 0, 200)) && bytes.length < 1024) return 'it is a Git LFS pointer';
    if (entry.mode !== 'symlink' && isSecretFile(path, bytes)) return SECRET;
  }
  // A tracked file is never ignored, but the index is slow to read, so it is asked only when a rule matches.
  return (await view.matchesIgnore(path)) && !(await view.indexed(path)) ? IGNORED : null;
}
