import * as z from 'zod';
import type { FileDiff } from './candidate.ts';
import type { Receipt } from './receipt.ts';
import { by, job, text } from './request-parts.ts';

/**
 * `all` leads from the job's base to its candidate, `since` from the candidate that was last reviewed to this one, and
 * `left-out` from this one to the whole patch that it is a part of.
 */
const view = z.enum(['all', 'since', 'left-out']).default('all');
export type View = z.output<typeof view>;

/** A file of the view `all`, or one of its hunks, counted from 0. */
const part = z.object({ path: text, hunk: z.int().min(0).optional() });
export type Part = z.output<typeof part>;

/** The job, and the hash of the candidate that the caller has in front of it. */
const shown = { id: text, hash: text };

export const reviewingRequests = {
  /** Like `diff`, with renames as renames. Secrets are masked. */
  changes: z.object({ id: text, view }),
  /** Apart from `changes`, so that no diff waits for a parser. */
  hunkHeadings: z.object({ ...shown, view }),
  /** One file of a view, whole, in its newer version. Secrets are masked. */
  fileText: z.object({ ...shown, view, path: text }),
  /** What remains takes the candidate's place, and awaits review, once it has passed the checks in its own right. */
  leaveOut: z.object({ ...shown, parts: z.array(part).min(1), by }),
  /** Brings back all that was left out. */
  restoreWhole: z.object({ ...shown, by }),
  /** The questions and answers that a follow-up question comes after, the first one first. */
  earlierAnswers: job,
};

export interface ReviewFile extends FileDiff {
  /** Set for a renamed file. */
  old_path?: string;
  /** How many lines its newer version has. */
  length: number;
}

export interface Exchange {
  question: string;
  answer: string;
}

export interface ReviewingResults {
  /** `views` are those that this job has. */
  changes: { hash: string | null; files: ReviewFile[]; views: View[] };
  /** By path, for each hunk: the function or class that it is in, or null. */
  hunkHeadings: [path: string, headings: (string | null)[]][];
  fileText: string;
  leaveOut: Receipt;
  restoreWhole: Receipt;
  earlierAnswers: Exchange[];
}
