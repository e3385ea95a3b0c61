import type { Kind } from '../../shared/task.ts';
import type { Doubt } from './doubts.ts';
import type { JudgeSetup, Scope } from './judge.ts';
import type { Problem } from './problem.ts';
import type { Edit } from './reading/edits.ts';
import type { Observation } from './runs/results.ts';
import type { Protection } from './scope/protection.ts';
import type { Part } from './sides.ts';
import type { Suite } from './suite.ts';

/** All that is settled once the baseline has run. */
export interface Case {
  setup: JudgeSetup;
  kind: Kind;
  protection: Protection;
  scope: Scope;
  mayWriteTests: boolean;
  visible: Suite;
  heldOut: Suite | null;
  /** Those of these tests that also fail, at times, with no change at all. */
  flakyAmong(ids: string[], signal: AbortSignal): Promise<string[]>;
}

/** The first look at a candidate. */
export interface Examination {
  edits: Edit[];
  parts: Part[];
  /** Null when the candidate was turned down unrun. */
  run: Observation | null;
  /** The run in which tests should have failed. */
  onOldCode: Observation | null;
  /** Empty when the candidate was found green. */
  problems: Problem[];
  /** Expectations that no longer hold as they were written, or no longer run. */
  changed: string[];
  /** Why a green candidate is unproved. */
  doubt: Doubt | null;
}
