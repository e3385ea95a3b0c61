import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Executor } from '../../shared/executors.ts';
import { call } from '../state/bridge.ts';

interface Draft {
  repo: string;
  objective: string;
  check: string;
  /** What was suggested for `repo`; a check that differs is the user's own. */
  suggestion: string | null;
  model: string | undefined;
  executor?: Executor;
  updateTests?: boolean;
  lane: 'implementation' | 'advisory';
}

/** The task being written. Its repository and check are remembered for the next one, even after a restart. */
export const useDraft = create(
  persist<Draft, [], [], Partial<Draft>>(
    () => ({ repo: '', objective: '', check: '', suggestion: null, model: undefined, lane: 'implementation' }),
    { name: 'draft', partialize: ({ repo, check, suggestion }) => ({ repo, check, suggestion }) },
  ),
);

/** Takes the repository around `dir`, and its suggested check. */
export async function chooseRepo(dir: string): Promise<void> {
  useDraft.setState({ repo: dir });
  const { root, check: suggestion } = await call('inspectRepo', { dir });
  useDraft.setState((draft) => {
    if (draft.repo !== dir) return draft;
    const isOwn = draft.check !== '' && draft.check !== draft.suggestion;
    return { repo: root, suggestion, check: isOwn ? draft.check : (suggestion ?? '') };
  });
}
