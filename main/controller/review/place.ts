import { existsSync } from 'node:fs';
import { Fault, refuse } from '../../../shared/fault.ts';
import { type Head, headText, isSameBranch } from '../../../shared/head.ts';
import type { Actor, Receipt } from '../../../shared/receipt.ts';
import type { GitUser } from '../../deliver/git-user.ts';
import type { Services } from '../../job/services.ts';

/** Someone who asks for their files to be changed. */
export interface Caller {
  by: Actor;
  /** The folder that they work in. */
  from?: string;
  /** Who they are to git, for a commit. */
  git_env?: GitUser;
}

/** Where an apply or an undo would write. */
export interface Place {
  head: Head;
  /** The caller's own working tree, if it is another one of the same repository. */
  worktree: string | null;
}

export async function placeOf({ repos }: Services, repo: string, { from = repo }: Caller): Promise<Place> {
  if (!existsSync(repo))
    refuse(
      'repository-gone',
      `The job's repository is no longer at ${repo}.`,
      'Move it back, or apply the patch that `understudy diff` prints.',
    );
  const [head, worktree] = await Promise.all([repos.head(repo), repos.otherWorktree(repo, from)]);
  return { head, worktree };
}

const WAYS_ON: Record<Actor['via'], string> = {
  dock: 'go ahead anyway',
  terminal: 'add --anyway',
  script: 'add --anyway',
  mcp: 'repeat the decision with "anyway": true',
};

/** A refusal that the caller may overrule, with the way to do so. */
export function doubt(code: string, message: string, remedy: string, by: Actor, effect = 'write there'): Fault {
  return new Fault(code, 'user', message, `Nothing was changed. ${remedy}, or ${WAYS_ON[by.via]} to ${effect}.`);
}

/**
 * Why the caller may not mean this place, or null. `known` are the heads at which the job may write unasked; a job
 * whose head was never recorded is at home on any branch.
 */
export function placeDoubt({ id, repo }: Receipt, known: (Head | undefined)[], place: Place, by: Actor): Fault | null {
  const { head, worktree } = place;
  const writes = `Job ${id} would write to ${repo}, ${headText(head)}`;
  if (worktree)
    return doubt('checkout-changed', `${writes}, and not to your worktree ${worktree}.`, `Work from ${repo}`, by);
  if (head.operation && !known.some((was) => was?.operation === head.operation))
    return doubt('checkout-changed', `${writes}.`, 'Finish or abort that first', by);
  const [own] = known;
  if (!own || known.some((was) => was && isSameBranch(was, head))) return null;
  return doubt('checkout-changed', `${writes}, but it belongs ${headText(own)}.`, 'Switch back', by);
}
