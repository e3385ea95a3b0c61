import type { Receipt } from '../../shared/receipt.ts';
import { withModel } from '../models/with-model.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { open } from '../state/dock.ts';

/** Starts a linked job and opens it. With a note, it builds on this job's candidate. A null model is the usual one. */
export function retry(
  job: Receipt,
  change: { model?: string | null; note?: string } = {},
  onSent?: () => void,
): Promise<void> {
  return withModel(change.model ?? undefined, async (chosen) => {
    const model = chosen ?? change.model;
    const { id } = await call('retry', { id: job.id, note: change.note, model, by: BY_DOCK });
    onSent?.();
    open({ view: 'job', id });
  });
}
