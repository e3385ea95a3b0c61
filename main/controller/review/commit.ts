import { resolve } from 'node:path';
import { onConflict, refuse } from '../../../shared/fault.ts';
import { type Head, headText } from '../../../shared/head.ts';
import type { Committed } from '../../../shared/receipt.ts';
import { checkIn, isSameEntry, stagedEntries } from '../../deliver/entries.ts';
import type { Git } from '../../deliver/git.ts';
import type { Move } from '../../deliver/move.ts';
import type { Services } from '../../job/services.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import { statOf } from '../../repo/disk.ts';
import { recordsOf } from '../../repo/git.ts';
import type { Job } from '../../store/job-store.ts';
import { filesOf, Series } from './series.ts';

/** The commits that go with an apply, on whatever is checked out. */
export interface Commits {
  /** Plans the job's commit. Throws, and leaves the others as they are, if it cannot be made. */
  add(job: Job, message?: string): Promise<void>;
  /** Stores them. There is no move if HEAD has all their changes already. */
  store(): Promise<{ move?: Move; made: Map<string, Committed> }>;
}

/** What `git commit` would have done differently. */
async function notesOn(git: Git, paths: string[]): Promise<string[]> {
  const [hooks, status] = await Promise.all([
    git.line(['rev-parse', '--git-path', 'hooks']),
    git.run(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules']),
  ]);
  const hasHooks = ['pre-commit', 'commit-msg'].some((name) => statOf(resolve(git.root, hooks, name)));
  const hasOtherWork = recordsOf(status).some((row) => !paths.includes(row.slice(3)));
  return [
    ...(hasHooks ? ['Your commit hooks are not run'] : []),
    ...(hasOtherWork ? ['The checks ran with your uncommitted work, which the commit leaves out'] : []),
  ];
}

export async function openCommits(services: Services, git: Git, head: Head, jobs: Job[]): Promise<Commits> {
  const { repos, journal } = services;
  if (head.operation) {
    const remedy = 'Nothing was changed. Finish or abort that first, or only apply the job.';
    refuse('git-busy', `Nothing is committed in ${git.root} while it is ${headText(head)}.`, remedy);
  }
  const changes = jobs.flatMap(({ work }) => work.candidate?.changes ?? []);
  const paths = changes.map(({ path }) => path);
  const [series, staged] = await Promise.all([
    Series.open(services, git, head.commit, jobs),
    stagedEntries(git, paths),
  ]);
  // Each commit is merged into the index too, so what the user has staged is afterwards the same difference from HEAD.
  let index: Snapshot = await filesOf(services, git, staged, changes);
  let restaged: Overlay = new Map();

  async function requireUnmoved(): Promise<void> {
    const [now, entries] = await Promise.all([repos.head(git.root), stagedEntries(git, paths)]);
    const isSame = now.commit === head.commit && now.branch === head.branch && !now.operation;
    if (isSame && paths.every((path) => isSameEntry(entries.get(path), staged.get(path)))) return;
    refuse('moved-meanwhile', `HEAD or the index of ${git.root} changed meanwhile.`, 'Nothing was changed. Try again.');
  }

  return {
    async add(job, message) {
      const planned = await series.plan(job, message);
      const merged = await repos.merge(planned.changes, index).catch(onConflict(null));
      if (!merged) {
        const cause = `Job ${planned.id} cannot be committed alone: it changes what you have staged.`;
        refuse('uncommitted-work', cause, 'Nothing was changed. Commit or unstage that first.');
      }
      index = await repos.derive(index, merged);
      restaged = new Map([...restaged, ...merged]);
      series.planned.push(planned);
    },
    async store() {
      const { tip, made } = await series.store(head.branch);
      if (!tip) return { made };
      const [edits, notes] = await Promise.all([checkIn(git, staged, restaged), notesOn(git, paths)]);
      await requireUnmoved();
      for (const id of made.keys()) for (const message of notes) journal.log(id, { type: 'note', message });
      const ref = head.branch === null ? 'HEAD' : `refs/heads/${head.branch}`;
      const reason = `commit: ${[...made.values()].findLast(({ subject }) => subject)?.subject}`;
      return { made, move: { ref, from: head.commit, to: tip, reason, index: edits } };
    },
  };
}
