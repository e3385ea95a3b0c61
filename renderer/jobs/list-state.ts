import { create } from 'zustand';
import type { Parsed } from '../../shared/api.ts';

export type Filter = Parsed<'jobs'>['filter'];

const PAGE = 40;
/** The rows that are fetched: the page in view and one on either side. */
export const WINDOW = 3 * PAGE;

export function offsetAround(firstInView: number): number {
  return Math.max(0, Math.floor(firstInView / PAGE) - 1) * PAGE;
}

/** Outlives the list, so that coming back from a job finds it as it was left. */
export const useListState = create(() => ({
  filter: 'all' as Filter,
  search: '',
  offset: 0,
  scrollTop: 0,
  /** The job that last had the keyboard's focus. */
  cursor: null as string | null,
}));

export function narrow(change: { filter?: Filter; search?: string }): void {
  useListState.setState({ ...change, offset: 0, scrollTop: 0, cursor: null });
}
