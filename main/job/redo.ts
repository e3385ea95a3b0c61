// A job that is redone has no candidate meanwhile, so that no verdict names bytes on another base than its own.
import type { Redo, Work } from '../store/job-store.ts';
import type { Services } from './services.ts';

/** All that belongs to one result of a job, with each key present, so that keeping it leaves nothing of another. */
export function resultIn({ base, stacked, candidate, evidence, failure, probed, whole }: Work): Work {
  return { base, stacked, candidate, evidence, failure, probed, whole };
}

/** Stores the job as queued again. The caller tells the queue. */
export function queueRedo({ store, journal }: Services, id: string, redo: Redo, why: string): void {
  journal.commit(() => {
    store.jobs.keep(id, { ...resultIn({}), redo });
    journal.move(id, { type: 'redo' }, { type: 'note', message: why });
  });
}
