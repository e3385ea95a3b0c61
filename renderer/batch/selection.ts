import { create } from 'zustand';
import type { Receipt } from '../../shared/receipt.ts';

/** By job, the hash that its row showed when it was ticked. It outlives a look at a diff. */
export const useSelection = create<Record<string, string | undefined>>(() => ({}));

export function isSelectable(job: Receipt): boolean {
  return job.review === 'pending' && job.candidate !== null;
}

/** A tick does not pass to another candidate of the same job. */
export function isSelected(job: Receipt, selection: Record<string, string | undefined>): boolean {
  return isSelectable(job) && selection[job.id] === job.candidate?.hash;
}

export function select(jobs: Receipt[], isOn: boolean): void {
  useSelection.setState(Object.fromEntries(jobs.map((job) => [job.id, isOn ? job.candidate?.hash : undefined])));
}
