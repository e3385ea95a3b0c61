import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { JobDetail } from '../../shared/api.ts';
import { hasEnded, type Receipt } from '../../shared/receipt.ts';
import { call } from '../state/bridge.ts';
import { open } from '../state/dock.ts';
import { areOwn, BLANK, type Fields, fieldsOf, NO_REPO_FIELDS } from './task-form.ts';

interface Draft extends Fields {
  /** As it stands in its field. */
  repo: string;
  /** The repository that was last looked at, and the checks that it suggests. */
  root: string;
  suggested: string[];
  /** The fields were filled in for `root` in an earlier task, so they do not go along to another repository. */
  isInherited: boolean;
  /** The job that the fields come from. */
  source: Receipt | null;
  /** The job that this form made last. */
  lastJob: string | null;
  /** A half-written task that made way for an edit. It comes back afterwards. */
  setAside: Draft | null;
}

type Remembered = Pick<Draft, 'repo' | 'root' | 'suggested' | 'checks'>;

/** The task being written. Its repository and checks are remembered for the next one, even after a restart. */
export const useDraft = create(
  persist<Draft, [], [], Remembered>(
    () => ({
      ...BLANK,
      repo: '',
      root: '',
      suggested: [],
      isInherited: true,
      source: null,
      lastJob: null,
      setAside: null,
    }),
    {
      name: 'draft',
      version: 1,
      partialize: ({ root, suggested, checks }) => ({ repo: root, root, suggested, checks }),
      migrate(stored) {
        const { repo, check, suggestion } = stored as { repo: string; check: string; suggestion: string | null };
        return { repo, root: repo, checks: [check], suggested: suggestion ? [suggestion] : [] };
      },
    },
  ),
);

export function typeChecks(checks: string[]): void {
  useDraft.setState({ checks, isInherited: false });
}

/** Takes the repository around `dir`, and its suggested checks unless the user has others for it. */
export async function chooseRepo(dir: string): Promise<void> {
  useDraft.setState({ repo: dir });
  const { root, checks: suggested } = await call('inspectRepo', { dir: dir.trim() });
  useDraft.setState((draft) => {
    if (draft.repo !== dir) return draft;
    const found = { repo: root, root, suggested };
    const isMoved = root !== draft.root;
    const isOwn = areOwn(draft.checks, draft.suggested) && !(isMoved && draft.isInherited);
    const left = isMoved && draft.source !== null && { ...NO_REPO_FIELDS, source: null };
    return { ...found, ...left, checks: isOwn ? draft.checks : suggested };
  });
}

/** Looks at a repository that was typed, unless that has been done. */
export async function settleRepo(): Promise<void> {
  const { repo, root } = useDraft.getState();
  if (repo !== root && repo.trim()) await chooseRepo(repo);
}

/** Leaves the repository, its checks and the lane for the next task. */
export function clearTask(lastJob: string | null): void {
  useDraft.setState(
    ({ lane, checks, setAside }) => setAside ?? { ...BLANK, lane, checks, isInherited: true, source: null, lastJob },
  );
}

export function startAfresh(): void {
  useDraft.setState(({ suggested }) => ({ checks: suggested }));
  clearTask(null);
}

async function draftOf({ receipt, contract }: JobDetail): Promise<Draft> {
  const dir = contract.folder ? `${contract.repo}/${contract.folder}` : contract.repo;
  // A repository that has gone is reported on submitting; the rest of the task is still worth having.
  const { root, checks: suggested } = await call('inspectRepo', { dir }).catch(() => ({ root: dir, checks: [] }));
  const fields = fieldsOf(contract, suggested);
  return { ...fields, repo: root, root, suggested, isInherited: true, source: receipt, lastJob: null, setAside: null };
}

/** Opens New task, filled from a job. */
export async function editTask(id: string): Promise<void> {
  const edited = await draftOf(await call('job', { id }));
  useDraft.setState((was) => {
    const isOther = was.objective.trim() !== '' && was.objective !== edited.objective && !was.source;
    return { ...edited, setAside: isOther ? was : was.setAside };
  });
  open({ view: 'new-task' });
}

/** Brings back the last task if it was turned away before any model saw it, as for a mistyped check. */
export async function recallRefusedTask(): Promise<void> {
  const before = useDraft.getState();
  if (before.lastJob === null || before.objective !== '') return;
  // It may have been deleted.
  const detail = await call('job', { id: before.lastJob }).catch(() => null);
  if (!detail) return;
  const { receipt } = detail;
  if (!hasEnded(receipt) || receipt.execution === 'cancelled' || receipt.usage.requests > 0) return;
  const draft = await draftOf(detail);
  if (useDraft.getState() === before) useDraft.setState(draft);
}
