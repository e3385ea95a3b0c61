import type { Handlers } from '../../shared/api.ts';
import { progressOf } from '../../shared/batches.ts';
import { type listingRequests, type Stage, stageOf } from '../../shared/listing.ts';
import type { Desk } from './desk.ts';

export function listingHandlers({ services: { store } }: Desk): Handlers<keyof typeof listingRequests> {
  return {
    listing: (query) => store.listing.list(query),
    batchSummary({ id }) {
      const jobs = store.jobs.inBatch(id);
      const count = (stage: Stage): number => jobs.filter((job) => stageOf(job) === stage).length;
      return { progress: progressOf(jobs, Date.now()), to_apply: count('apply'), conflicts: count('conflict') };
    },
  };
}
