import * as z from 'zod';
import { executorSchema } from './executors.ts';
import { commands, glob, guardGlob, listOf, oneOf, repoPath } from './fields.ts';

const count = z.int().positive();

/** A case's hash covers these defaults, so a campaign that began under other ones could not resume. */
const limitsSchema = z.strictObject({
  attempts: count.max(100).default(2),
  /** Candidates that are sampled afresh in place of the first attempt. */
  samples: count.max(20).default(1),
  /** Unset: what `requestLimit` gives the executor. */
  requests: count.optional(),
  output_tokens: count.default(65_536),
  tool_calls: count.default(120),
  attempt_seconds: z.number().positive().max(86_400).default(1800),
  /** Unset: 600 for the baseline, then three times its duration and at least 15. */
  check_seconds: z.number().positive().max(86_400).optional(),
  /** Refused or malformed replies in a row that the model may recover from. */
  recoveries: z.int().min(0).default(2),
  /** Times that a request is sent again after its stream broke. */
  retries: z.int().min(0).default(2),
  /** Clean runs that a candidate must pass. */
  replications: count.max(20).default(2),
});

export const taskSchema = z.strictObject({
  objective: z.string().trim().min(1, 'is empty; say in a line what should be true afterwards').max(20_000),
  checks: commands.optional(),
  write: listOf(glob).default([]),
  context: listOf(glob).default([]),
  protect: listOf(guardGlob).default([]),
  files: z.record(repoPath, z.string()).default({}),
  kind: oneOf(['fix', 'change', 'refactor', 'tests']).optional(),
  targets: listOf(z.string().min(1)).default([]),
  /** Existing expectations may change, and the result can still be `passed`. */
  update_tests: z.boolean().optional(),
  /** By command and then by file, how many of a linter's errors are not this task's, and may stay. */
  known_findings: z.record(z.string(), z.record(z.string(), count)).optional(),
  lane: oneOf(['implementation', 'advisory']).default('implementation'),
  max_words: count.optional(),
  held_out: z.strictObject({ files: listOf(glob).default([]), checks: commands }).optional(),
  base: z.string().min(1).optional(),
  name: z.string().min(1).optional(),
  after: listOf(z.string().min(1)).default([]),
  model: z.string().min(1).optional(),
  /** Profiles that take over, in order, when the one before has failed. */
  ladder: listOf(z.string().min(1)).default([]),
  /** Unset: each profile's own. */
  executor: executorSchema.optional(),
  limits: limitsSchema.prefault({}),
});

export type Task = z.output<typeof taskSchema>;
export type Kind = NonNullable<Task['kind']>;
export type Argv = string[];

/** A task with the repository's defaults filled in and its commands split into words. */
export interface FrozenTask extends Omit<Task, 'checks' | 'held_out'> {
  checks: Argv[];
  held_out?: { files: string[]; checks: Argv[] };
}
