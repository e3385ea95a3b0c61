import { isAbsolute, join } from 'node:path';
import type { Head } from '../../shared/head.ts';
import { fs, statOf } from './disk.ts';
import { gitLine } from './git.ts';

/** What each operation leaves in git's folder, and where it notes the branch that it detached HEAD from. */
const OPERATIONS: { operation: Head['operation']; sign: string; startedFrom?: string }[] = [
  { operation: 'rebase', sign: 'rebase-merge', startedFrom: 'rebase-merge/head-name' },
  { operation: 'am', sign: 'rebase-apply/applying' },
  { operation: 'rebase', sign: 'rebase-apply', startedFrom: 'rebase-apply/head-name' },
  { operation: 'merge', sign: 'MERGE_HEAD' },
  { operation: 'cherry-pick', sign: 'CHERRY_PICK_HEAD' },
  { operation: 'revert', sign: 'REVERT_HEAD' },
  { operation: 'bisect', sign: 'BISECT_START', startedFrom: 'BISECT_START' },
];

/** Git notes a full name or a short one, and words or a commit where there was no branch. */
function branchOf(name: string): string | null {
  return /^(|detached HEAD|[0-9a-f]{40,})$/.test(name) ? null : name.replace(/^refs\/heads\//, '');
}

/** Of the working tree around `dir`. */
export async function readHead(dir: string): Promise<Head> {
  const [found, ref] = await Promise.all([
    gitLine(dir, ['rev-parse', '--quiet', '--absolute-git-dir', '--verify', 'HEAD'], [0, 1]),
    gitLine(dir, ['symbolic-ref', '--quiet', 'HEAD'], [0, 1]),
  ]);
  const [gitDir = '', commit = null] = found.split('\n');
  const fileOf = (name: string): string => join(gitDir, name);
  const { operation = null, startedFrom } = OPERATIONS.find(({ sign }) => statOf(fileOf(sign))) ?? {};
  const noted = startedFrom && statOf(fileOf(startedFrom)) ? fs.readFileSync(fileOf(startedFrom), 'utf8').trim() : '';
  return { branch: branchOf(ref || noted), commit, operation };
}

/** The working tree around `dir`, if it is not `root` but belongs to the same repository. */
export async function otherWorktree(root: string, dir: string): Promise<string | null> {
  if (dir === root) return null;
  const locate = async (folder: string): Promise<string[]> => {
    const paths = await gitLine(folder, ['rev-parse', '--show-toplevel', '--git-common-dir'], [0, 128]);
    // Not `resolve`, which would take ".." back out of a link by its name.
    const real = (path: string): string => fs.realpathSync.native(isAbsolute(path) ? path : `${folder}/${path}`);
    return paths ? paths.split('\n').map(real) : [];
  };
  const [[, repository], [worktree, itsRepository]] = await Promise.all([locate(root), locate(dir)]);
  return worktree && worktree !== root && itsRepository === repository ? worktree : null;
}
