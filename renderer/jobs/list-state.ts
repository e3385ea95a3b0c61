import { create, type StoreApi, type UseBoundStore } from 'zustand';
import type { Filter } from '../../shared/listing.ts';
import { useDock } from '../state/dock.ts';

const PAGE = 40;
/** The rows that are fetched: the page in view and one on either side. */
export const WINDOW = 3 * PAGE;

export function offsetAround(firstInView: number): number {
  return Math.max(0, Math.floor(firstInView / PAGE) - 1) * PAGE;
}

interface Position {
  offset: number;
  scrollTop: number;
  /** The row that last had the keyboard's focus. */
  cursor: string | null;
}

export type ListState = UseBoundStore<StoreApi<Position>>;

const TOP: Position = { offset: 0, scrollTop: 0, cursor: null };

/** Outlives its list, so that coming back from a job finds the list as it was left. */
export function newListState(): ListState {
  return create(() => TOP);
}

export const useListState = newListState();
export const useFocusedRow = create<{ id: string | null }>(() => ({ id: null }));
export const useNarrowing = create(() => ({ filter: 'all' as Filter, search: '' }));

export function narrow(change: { filter?: Filter; search?: string }): void {
  useNarrowing.setState(change);
  useListState.setState(TOP);
}

/** A dock that was collapsed opens on the whole list, not on what was last looked for. */
export function forgetListOnCollapse(): void {
  useDock.subscribe(({ shell }, before) => {
    if (shell?.size === 'strip' && before.shell?.size !== 'strip') narrow({ filter: 'all', search: '' });
  });
}
