import * as z from 'zod';
import type { Receipt } from './receipt.ts';
import { anyway, by, from, git_env, text } from './request-parts.ts';

export const deliveryRequests = {
  /**
   * A new branch from `HEAD`, with a commit for each of these accepted jobs, once their checks hold on it. All or
   * nothing; the working tree and the index stay as they are. A batch's id stands for its accepted jobs.
   */
  branch: z.object({ name: text, ids: z.array(text).min(1), by, from, anyway, git_env }),
};

export interface Branch {
  name: string;
  /** The commit that it starts from. */
  base: string;
  /** In the order of their commits, each with `branched`. */
  jobs: Receipt[];
  /** Those of a batch that are not on it. */
  left_out: { id: string; why: string }[];
  /** The title is plain text, and the body is Markdown. */
  pull_request: { title: string; body: string };
}

export interface DeliveryResults {
  branch: Branch;
}
