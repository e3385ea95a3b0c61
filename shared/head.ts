/** What a working tree has checked out. */
export interface Head {
  /** Null when HEAD is detached. During a rebase or a bisection, the branch that it started from. */
  branch: string | null;
  /** Null before the first commit. */
  commit: string | null;
  /** What git has begun there and not finished. */
  operation: 'rebase' | 'am' | 'merge' | 'cherry-pick' | 'revert' | 'bisect' | null;
}

/** To follow a folder's name: "on branch main at 1a2b3c4". */
export function headText({ branch, commit, operation }: Head): string {
  const where = branch === null ? 'on no branch' : `on branch ${branch}`;
  return `${where}${commit ? ` at ${commit.slice(0, 7)}` : ''}${operation ? `, during \`git ${operation}\`` : ''}`;
}

/** A new commit on the same branch leaves the user where they were. */
export function isSameBranch(a: Head, b: Head): boolean {
  return a.branch === b.branch && (a.branch !== null || a.commit === b.commit);
}
