import type { OutsideExecutor } from './executors.ts';
import type { Profile } from './models.ts';
import type { SandboxPlan } from './sandbox.ts';
import type { Argv, FrozenTask } from './task.ts';

export interface Formatter {
  /** For people. */
  name: string;
  /** The word `{}` stands for the files. */
  argv: Argv;
  /** Where it runs, and where the paths below start. Null: it runs where the checks do, and paths start at the root. */
  folder: string | null;
  /** It is given a file that matches one of these, all of the regular expressions in `takes`, and none in `skips`. */
  globs: string[];
  takes: string[];
  skips: string[];
}

/** What runs on each candidate before its checks. */
export interface Formatting {
  formatters: Formatter[];
  /** `.understudy.toml` names them, so one that cannot start is an error. */
  stated: boolean;
  /** The checks' own, with the formatters' programs and no build. */
  sandbox: SandboxPlan;
}

/** All that decides a job's outcome, fixed when it is submitted. */
export interface Contract {
  task: FrozenTask;
  /** The task named no checks, so they are the repository's or a guess, and not all of their failures are its own. */
  borrowed_checks?: boolean;
  repo: string;
  /** The project within the repository that the task is about; empty for the root. */
  folder: string;
  snapshot: string;
  /** Jobs whose candidates are laid over the snapshot first, parents before children. */
  builds_on: string[];
  /** Null for a task that is handed back. */
  profile: Profile | null;
  /** The profiles that take over, in order, when the one before has failed. */
  ladder: Profile[];
  /** Null where no check runs. */
  sandbox: SandboxPlan | null;
  /** Unset where there is no formatter. */
  format?: Formatting;
  /** The sandbox of each outside agent that these profiles name. */
  quarters?: Partial<Record<OutsideExecutor, SandboxPlan>>;
  /** A measurement of the model: it needs no qualification, and can never be accepted or applied. */
  trial: boolean;
  /** Globs that the repository keeps from local models. */
  risky: string[];
  /** A candidate that a reviewer sent back, and why. */
  revises: { job: string; note: string } | null;
}
