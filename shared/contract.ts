import type { OutsideExecutor } from './executors.ts';
import type { Profile } from './models.ts';
import type { SandboxPlan } from './sandbox.ts';
import type { FrozenTask } from './task.ts';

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
  /** The sandbox of each outside agent that these profiles name. */
  quarters?: Partial<Record<OutsideExecutor, SandboxPlan>>;
  /** A measurement of the model: it needs no qualification, and can never be accepted or applied. */
  trial: boolean;
  /** Globs that the repository keeps from local models. */
  risky: string[];
  /** A candidate that a reviewer sent back, and why. */
  revises: { job: string; note: string } | null;
}
