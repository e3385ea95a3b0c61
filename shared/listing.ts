// The dock's list of jobs, which goes by what each needs now.
import * as z from 'zod';
import type { BatchProgress } from './batches.ts';
import { hasEnded, isAccepted, isReviewable, type Receipt } from './receipt.ts';
import { text } from './request-parts.ts';

/** In the list's order, but that the last two are mixed by age. */
export const STAGES = ['conflict', 'review', 'apply', 'running', 'queued', 'done', 'failed'] as const;
export type Stage = (typeof STAGES)[number];

export const FILTERS = {
  all: STAGES,
  attention: ['conflict', 'review', 'apply'],
  active: ['running', 'queued'],
  done: ['done'],
  failed: ['failed'],
} as const satisfies Record<string, readonly Stage[]>;
export type Filter = keyof typeof FILTERS;

/** The store keeps each job's stage. A change here needs a migration that empties `listing`. */
export function stageOf(job: Receipt): Stage {
  if (job.execution === 'queued') return 'queued';
  // An ended job has a step while it is being delivered.
  if (!hasEnded(job) || job.step) return 'running';
  if (job.review === 'pending') return 'review';
  if (!isReviewable(job)) return job.execution === 'cancelled' ? 'done' : 'failed';
  if (!isAccepted(job) || job.lane === 'advisory' || job.branched) return 'done';
  if (job.integration === 'conflict' && !job.redone_as) return 'conflict';
  return job.integration === 'none' ? 'apply' : 'done';
}

export function needsUser(stage: Stage): boolean {
  return (FILTERS.attention as readonly Stage[]).includes(stage);
}

export const listingRequests = {
  /** A batch is one row, unless a filter or a search narrows the list. */
  listing: z.object({
    filter: z.enum(Object.keys(FILTERS) as Filter[]).default('all'),
    search: z.string().default(''),
    offset: z.int().min(0).default(0),
    limit: z.int().positive().optional(),
  }),
  /** What a batch's row says, without its receipts. */
  batchSummary: z.object({ id: text }),
};

export interface Row {
  /** For a batch, its newest job. */
  job: Receipt;
  isBatch: boolean;
  /** For a batch, the first in `STAGES` that any of its jobs is in. */
  stage: Stage;
}

export interface ListingResults {
  listing: { rows: Row[]; total: number /** How many jobs all of the rows stand for. */; jobs: number };
  batchSummary: { progress: BatchProgress; to_apply: number; conflicts: number };
}
