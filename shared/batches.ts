// The jobs of one submission, and the work that a repository has waiting.
import * as z from 'zod';
import { type Evidence, isMark } from './evidence.ts';
import { dotted, formatCount, formatDuration } from './format.ts';
import { hasEnded, isReviewable, isTurnedDown, type Receipt } from './receipt.ts';
import { search_path, text } from './request-parts.ts';

export const batchRequests = {
  batch: z.object({ id: text }),
  /** Stops all of its jobs that are still under way. */
  cancelBatch: z.object({ id: text }),
  /** Runs the repository's checks and linters in a sandbox, with no model. It queues nothing. */
  chores: z.object({ repo: text, search_path }),
};

export interface BatchResults {
  batch: Batch;
  cancelBatch: Batch;
  chores: {
    /** What to give `submit` as `repo` and `title`. */
    repo: string;
    title: string;
    chores: Chore[];
    /** Each check that ran, and what came of it, in a sentence. */
    notes: string[];
  };
}

export interface Batch {
  id: string;
  title: string;
  progress: BatchProgress;
  /** With their retries and revisions, in `landingOrder`. */
  jobs: Receipt[];
  /** The ids of those that are `isPlain`. */
  plain: string[];
}

/** Counts tasks, each by its `currentJobs`. */
export interface BatchProgress {
  total: number;
  ended: number;
  to_review: number;
  failed: number;
  /** Null until a job has shown how long one takes, and once all have ended. */
  ms_left: number | null;
}

/** Work that a check can prove, whatever else still fails. */
export interface Chore {
  /** The same from one look to the next. */
  id: string;
  kind: 'test' | 'lint' | 'types';
  title: string;
  /** The first few failures, a line each. */
  detail: string[];
  /** Ready for `submit`. */
  task: Record<string, unknown>;
}

/** No job's id has a dash. */
export const BATCH_PREFIX = 'b-';

export function isBatchId(id: string): boolean {
  return id.startsWith(BATCH_PREFIX);
}

/** It has a result of its own that does not go with a sibling's, and it could not be redone on top of that. */
export function clashes({ reason }: Receipt): boolean {
  return reason?.code === 'clash';
}

/** It awaits review, verified, and has nothing that must be read first. Only such jobs are offered all at once. */
export function isPlain({ review, verification, reason, sent_back }: Receipt, evidence?: Evidence | null): boolean {
  if (review !== 'pending' || verification !== 'passed' || reason || sent_back || !evidence) return false;
  return evidence.flags.every(isMark) && !evidence.changed_expectations?.length;
}

/** The order in which jobs are known to merge. Each ended after all that it builds on or was redone on top of. */
export function landingOrder(a: Receipt, b: Receipt): number {
  const end = ({ ended_at }: Receipt): number => ended_at ?? Number.MAX_SAFE_INTEGER;
  return end(a) - end(b);
}

/** It has a result that has not been turned down or taken back out. */
export function stands(job: Receipt): boolean {
  return hasEnded(job) && isReviewable(job) && !isTurnedDown(job) && job.integration !== 'undone';
}

/** One job for each task of a batch: of its tries, the newest that is under way or stands, else the newest. */
export function currentJobs(jobs: Receipt[]): Receipt[] {
  const newestFirst = jobs.toSorted((a, b) => b.created_at - a.created_at);
  return [...Map.groupBy(newestFirst, ({ batch }) => batch?.index).values()]
    .flatMap((tries) => tries.find((job) => !hasEnded(job) || stands(job)) ?? tries.slice(0, 1))
    .sort((a, b) => (a.batch?.index ?? 0) - (b.batch?.index ?? 0));
}

function timeLeft(jobs: Receipt[], now: number): number | null {
  // A job that was redone spent most of its time waiting, and one that asked no model says nothing of the others.
  const times = jobs.flatMap(({ started_at, ended_at, usage, on_top_of }) =>
    started_at && ended_at && usage.requests > 0 && !on_top_of ? Math.max(0, ended_at - started_at) : [],
  );
  const open = jobs.filter((job) => !hasEnded(job));
  if (times.length === 0 || open.length === 0) return null;
  const usual = times.reduce((sum, time) => sum + time) / times.length;
  const running = open.filter(({ execution }) => execution === 'running');
  // One that is overdue still needs a moment.
  const rest = running.map(({ started_at }) => Math.max(usual / 4, usual - Math.max(0, now - (started_at ?? now))));
  const work = rest.reduce((sum, time) => sum + time, (open.length - running.length) * usual);
  return Math.round(work / Math.max(1, running.length));
}

export function progressOf(jobs: Receipt[], now: number): BatchProgress {
  const current = currentJobs(jobs);
  const ended = current.filter(hasEnded);
  return {
    total: current.length,
    ended: ended.length,
    to_review: ended.filter(({ review }) => review === 'pending').length,
    failed: ended.filter((job) => !isReviewable(job) && job.execution !== 'cancelled').length,
    ms_left: timeLeft(current, now),
  };
}

/** As in "12 of 20 done · 11 to review · 1 failed · about 4 min left". */
export function progressText({ total, ended, to_review, failed, ms_left }: BatchProgress): string {
  const roughly = (ms: number): string => formatDuration(Math.max(1000, ms)).replace(/\.\d| \d+ s$/, '');
  return dotted(
    `${formatCount(ended)} of ${formatCount(total)} done`,
    to_review > 0 && `${formatCount(to_review)} to review`,
    failed > 0 && `${formatCount(failed)} failed`,
    ms_left !== null && `about ${roughly(ms_left)} left`,
  );
}

/** A pasted list as objectives, one a line, without their bullets, numbers and empty checkboxes. */
export function objectivesIn(list: string): string[] {
  return list
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/^\s*(?:(?:[-*+•]|\d+[.)])(?:\s+|$))?(?:\[ \]\s*)?/, '').trim())
    .filter(Boolean);
}
