import type { Parsed, Results } from '../../shared/api.ts';
import { refuse } from '../../shared/fault.ts';
import { hasEnded } from '../../shared/receipt.ts';
import type { Services } from '../job/services.ts';
import { requireRetryable } from './review/rejection.ts';

function requireDeletable({ store }: Services, id: string, { by, anyway }: Parsed<'delete'>): void {
  const receipt = store.jobs.receipt(id);
  if (!hasEnded(receipt))
    refuse('still-active', `Job ${id} is still ${receipt.execution}.`, `Cancel it first: understudy cancel ${id}`);
  // The record is what makes a person's rejection stand.
  requireRetryable(receipt, by);
  if (receipt.integration === 'applied' && !anyway) {
    const remedy = 'Undo it first, or add --anyway to keep the change in your files for good.';
    refuse('already-applied', `Job ${id} is applied, and could never be undone once deleted.`, remedy);
  }
}

function requireUnneeded({ store }: Services, ids: string[]): void {
  const others = store.jobs.dependentIds(ids);
  if (others.length === 0) return;
  const remedy = `Delete that first, or all at once: understudy delete ${[...ids, ...others].join(' ')}`;
  refuse('built-on', `Later work builds on what would be deleted: ${others.join(', ')}.`, remedy);
}

/** Deletes all of these jobs with their records, or none. Their copies go with the next collection, which falls due. */
export function deleteJobs(services: Services, request: Parsed<'delete'>): Results['delete'] {
  const { store, journal } = services;
  const deleted = [...new Set(request.ids)];
  journal.commit(() => {
    for (const id of deleted) requireDeletable(services, id, request);
    requireUnneeded(services, deleted);
    for (const id of deleted) {
      const { revises } = store.jobs.receipt(id);
      if (revises && store.jobs.receipt(revises).revised_by === id) journal.move(revises, { type: 'forget-revision' });
    }
    store.jobs.remove(deleted);
    store.batches.removeUnused();
    store.set('collected_at', 0);
    journal.push({ type: 'deleted', ids: deleted });
  });
  store.db.scrub();
  return { deleted };
}
