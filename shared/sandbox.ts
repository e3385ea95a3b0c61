import * as z from 'zod';
import { commands, listOf, oneOf, repoPath } from './fields.ts';
import type { Argv } from './task.ts';

/** The user's `[sandbox]` table. */
export const sandboxSettingsSchema = z.strictObject({
  engine: oneOf(['auto', 'docker', 'bubblewrap', 'seatbelt']).default('auto'),
  remote: z.boolean().default(false),
  image: z.string().min(1).optional(),
});

/** The keys of `.understudy.toml` that describe where checks run. */
export const environmentShape = {
  image: z.string().min(1).optional(),
  cwd: repoPath.optional(),
  env: z.record(z.string(), z.string()).default({}),
  include_ignored: listOf(repoPath).default([]),
  build: commands.default([]),
};

export type SandboxSettings = z.output<typeof sandboxSettingsSchema>;
export type Environment = Omit<z.output<z.ZodObject<typeof environmentShape>>, 'build'> & { build: Argv[] };
export type Engine = Exclude<SandboxSettings['engine'], 'auto'>;

/** The sandbox that a contract freezes. */
export interface SandboxPlan {
  engine: Engine;
  image: string | null;
  environment: Environment;
  /** For an OS sandbox. */
  toolchain?: Toolchain;
}

/** What an OS sandbox sees of the host, beyond the system's own folders. */
export interface Toolchain {
  path: string[];
  readable: string[];
  /** Symbolic links and their targets. */
  links: Record<string, string>;
}

export interface Limits {
  memory_bytes: number;
  cpus: number;
  processes: number;
  /** For each writable place: the repository, /tmp and /dev/shm. */
  scratch_bytes: number;
}

/** What a sandbox was found to enforce. */
export interface SandboxReport {
  engine: Engine;
  image: string | null;
  /** Short phrases: "no network", "2 GiB memory". */
  enforced: string[];
  /** Limits that the kernel does not hold here, and that we hold by watching. */
  monitored: string[];
  limits?: Limits;
}

export interface CommandResult {
  argv: Argv;
  /** Null when the command did not end by itself. */
  exit_code: number | null;
  /** `killed`: the sandbox itself ended under the command. */
  ending:
    | 'exited'
    | 'not-started'
    | 'timed-out'
    | 'out-of-memory'
    | 'too-many-processes'
    | 'out-of-disk'
    | 'too-much-output'
    | 'killed';
  /** Both streams; the head and tail when long. */
  output: string;
  duration_ms: number;
}
