import * as z from 'zod';
import { commands, guardGlob, listOf, oneOf } from './fields.ts';
import { guardSettingsSchema } from './machine.ts';
import { profileSchema } from './models.ts';
import { environmentShape, sandboxSettingsSchema } from './sandbox.ts';

/** The user's `config.toml`. */
export const configSchema = z.strictObject({
  default_model: z.string().min(1).optional(),
  models: z.record(z.string(), profileSchema).default({}),
  sandbox: sandboxSettingsSchema.prefault({}),
  guards: guardSettingsSchema.prefault({}),
  review: z.strictObject({ apply: oneOf(['anyone', 'dock']).default('anyone') }).prefault({}),
  /** Ceilings for the jobs of one submission together. */
  batch: z
    .strictObject({ hours: z.number().positive().default(12), attempts: z.int().positive().default(400) })
    .prefault({}),
  qualification: z
    .strictObject({
      required: z.boolean().default(false),
      least_rate: z.number().positive().max(1).default(0.75),
      least_cases: z.int().positive().default(10),
    })
    .prefault({}),
  /** What the dock opens a file with. `{file}` and `{line}` stand for the place. */
  editor: z.string().min(1).optional(),
  retention_days: z.number().positive().default(30),
});

/** A repository's `.understudy.toml`. It is data: no key here can name an endpoint or loosen a limit. */
export const repoConfigSchema = z.strictObject({
  checks: commands.optional(),
  /** Unset: the formatters that the repository shows it uses. */
  format: commands.optional(),
  protect: listOf(guardGlob).default([]),
  risky: listOf(guardGlob).default([]),
  default_model: z.string().min(1).optional(),
  allowed_models: listOf(z.string().min(1)).optional(),
  ...environmentShape,
});

export type Config = z.output<typeof configSchema>;
export type RepoConfig = z.output<typeof repoConfigSchema>;
