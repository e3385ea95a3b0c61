import type { Finding, Progress } from '../../shared/machine.ts';
import type { CommandResult, Environment, SandboxPlan, SandboxReport, SandboxSettings } from '../../shared/sandbox.ts';
import type { Argv } from '../../shared/task.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';

export interface Run {
  overlay: Overlay;
  /** Run in order, after the environment's `build`, with no shell. A failed build is the only result. */
  commands: { argv: Argv; env: Record<string, string> }[];
  /** Placed in `paths.aux`, outside the repository: reporters and the like. */
  aux: Record<string, string>;
  /** Files in `paths.aux` to bring back. */
  collect: string[];
  /** Repository paths that must come through the run unaltered. */
  witness: string[];
  /** For each command. */
  timeoutMs: number;
}

export interface RunResult {
  results: CommandResult[];
  buildFailed: boolean;
  collected: Record<string, string>;
  /** Those of `witness` that the run changed or removed. */
  altered: string[];
}

/** Runs commands on one snapshot. Every run starts pristine, and nothing that it writes comes back unasked. */
export interface Sandbox {
  readonly report: SandboxReport;
  /** As commands see them. */
  readonly paths: { work: string; aux: string };
  /** An abort ends the run's processes and rejects with the signal's reason. */
  run(run: Run, signal: AbortSignal): Promise<RunResult>;
  /** What its processes hold now. */
  memoryBytes(): Promise<number | null>;
  close(): Promise<void>;
}

export interface SandboxRequest {
  settings: SandboxSettings;
  environment: Environment;
  snapshot: Snapshot;
  checks: Argv[];
  /** The PATH on which the user's own shell would find the checks' programs. */
  searchPath: string;
}

export interface Sandboxes {
  /** Settles the engine and image, fetching the image if need be. Throws `no-sandbox` with the remedy. */
  choose(request: SandboxRequest, onProgress: (progress: Progress) => void): Promise<SandboxPlan>;
  /** Exactly the plan's sandbox, with the snapshot's dependencies prepared, or a `Fault`. */
  open(
    plan: SandboxPlan,
    snapshot: Snapshot,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<Sandbox>;
  /** The command that most likely runs this repository's tests. */
  suggestCheck(snapshot: Snapshot, cwd?: string): Promise<string | null>;
  survey(settings: SandboxSettings): Promise<Finding[]>;
  /** Removes what an earlier controller of this home left behind, and nothing of anyone else's. */
  sweep(): Promise<void>;
  close(): Promise<void>;
}
