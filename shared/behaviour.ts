/** One call of a changed function that came out differently on the old code and on the new. */
export interface ChangedCall {
  /** As it would be typed: `parse("14:00+02:00")`. */
  call: string;
  /** The result, or words such as "raises ValueError: no date" and "never ends". */
  before: string;
  after: string;
  path: string;
  /** The first changed line of the function, in the candidate's version of the file. */
  line: number;
  /** Null for a call that no test makes. */
  test: string | null;
}

/** What the candidate's changed functions did in the tests' calls, beside what they did before. */
export interface Behaviour {
  /** The calls that were made on both versions. */
  compared: number;
  /** A few of the differences that the task asked for. */
  meant: ChangedCall[];
  /** A few of the others. Each is a `side-effect` flag too. */
  side_effects: ChangedCall[];
  /** How many more calls differ than those two list. */
  more?: { meant: number; side_effects: number };
  /** Changed lines of the candidate that no test executes. */
  unexecuted: { path: string; from: number; to: number }[];
  /** What was not looked at, and why, in sentences. */
  gaps: string[];
}

/** As `path:line` or `path:from-to`. */
export function rangeText({ path, from, to }: Behaviour['unexecuted'][number]): string {
  return `${path}:${from}${to > from ? `-${to}` : ''}`;
}
