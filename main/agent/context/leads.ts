// What the first prompt is chosen from: pieces of code and of tests, each with a score.
import type { FrozenTask } from '../../../shared/task.ts';
import type { Executed } from '../../judge/judge.ts';
import type { Piece } from './pieces.ts';
import type { Source } from './sources.ts';

export interface Clues {
  task: FrozenTask;
  /** What fails. */
  report: string;
  /** Files that an earlier try changed or looked at. */
  changed: string[];
  isTest(path: string): boolean;
  /** The model is to write tests, so it should see where they go. */
  wantsTests: boolean;
  /** What the failing tests execute. It costs a run of them. */
  executed?(): Promise<Executed>;
}

export interface Lead {
  source: Source;
  piece: Piece;
  score: number;
  /** The line that the failure names, if it is in here. */
  line: number | null;
}

export interface CodeLead extends Lead {
  /**
   * `sure` is the best of a named file, or what references lead straight to. `sign` has something else that speaks for
   * it, and `file` only stands in a likely file.
   */
  ground: 'sure' | 'sign' | 'file';
}

/** Each list has its best first. */
export interface Leads {
  code: CodeLead[];
  tests: Lead[];
}

export function leadsOf(source: Source, pieces = source.pieces, score = 0): Lead[] {
  return pieces.map((piece) => ({ source, piece, score, line: null }));
}

export function bestFirst<T extends Lead>(leads: T[]): T[] {
  return leads.toSorted((a, b) => b.score - a.score);
}
