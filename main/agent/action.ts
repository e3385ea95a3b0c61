/** Lines of a file, counted from 1, both ends included. */
export interface Range {
  from: number;
  to: number;
}

export interface Replacement {
  oldText: string;
  newText: string;
  /** Both texts are whole lines, as in a SEARCH/REPLACE block. */
  wholeLines: boolean;
}

/** One thing that a reply asks for, in whichever form it was written. */
export type Action =
  | { name: 'read_file'; path: string; range: Range | null }
  | { name: 'search'; pattern: string; path: string | null }
  | { name: 'edit_file'; path: string | null; edits: Replacement[] }
  | { name: 'write_file'; path: string; content: string }
  /** A code block that no tool was called with. */
  | { name: 'write_code'; path: string | null; code: string[] }
  | { name: 'move_file'; path: string; to: string }
  | { name: 'delete_file'; path: string }
  | { name: 'finish' }
  | { name: 'give_up'; reason: string }
  | { name: 'malformed'; problem: string };

export type ToolName = Exclude<Action['name'], 'malformed' | 'write_code'>;

export function malformed(problem: string): Action {
  return { name: 'malformed', problem };
}

/** An action that is not carried out. The message tells the model why, and what to try. */
export class Refusal extends Error {}
