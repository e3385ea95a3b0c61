import type { CloudClient } from '../../../shared/usage.ts';
import { parseJson } from '../../platform/json.ts';

// All that is ever taken from a log. No field here can hold a prompt, a reply, a command or a file's text.

/** Where in a supervisor's work a response belongs. A sub-agent has a thread of its own and its parent's turn. */
export interface Place {
  client: CloudClient;
  turn: string;
  thread: string;
  /** The working folder. */
  project: string | null;
  model: string | null;
}

export interface Counts {
  /** Tokens read from the cache and written to it included. */
  input: number;
  cached: number;
  written: number;
  /** Reasoning included. */
  output: number;
  reasoning: number | null;
}

/** One answer of a cloud model. Logs repeat it, within a file and across files. */
export interface CloudResponse extends Counts {
  /** Null in the Codex logs that keep only running totals. */
  id: string | null;
  /** The running total with the response's own counts, which tell it from any other within a family of threads. */
  echo: string | null;
  at: number;
  /** Logged before its output was fully counted. */
  lowerBound: boolean;
  /** Logged by a sub-agent, which may only be replaying it. */
  aside: boolean;
}

/** A tool call that went to Understudy, or may have. */
export interface OwnCall {
  id: string;
  /** False for a tool named like ours on a server that is not: then only a job's own record of the call settles it. */
  certain: boolean;
  jobs: string[];
}

export interface Facts {
  response(place: Place, response: CloudResponse): void;
  ownCall(turn: string, call: OwnCall): void;
  otherWork(turn: string): void;
  /** A thread is a fork or a sub-agent of another. */
  descent(thread: string, parent: string): void;
}

/** What a reader must remember of a file to go on from the middle of it. */
export interface Memory extends Place {
  /** Codex: the first `session_meta` has been read. */
  introduced?: boolean;
  /** Codex: the file has a record for each response, which the running totals only repeat. */
  recorded?: boolean;
  total?: Counts;
  /** For a line with no time of its own. */
  at: number;
}

/** The logs are internal formats, so every field of a line is unknown until it is checked. */
export type Fields = Record<string, unknown>;

export interface Format {
  /** Most of a log's bytes are conversation. True when a look at the line was enough, and parsing it is needless. */
  skims(line: Buffer, memory: Memory, facts: Facts): boolean;
  read(line: Fields, memory: Memory, facts: Facts): void;
}

const NO_FIELDS: Fields = {};
const LONGEST_NAME = 1024;
// Beyond these a figure is damage, which once stored would overflow every later sum or date.
const MOST_TOKENS = 1e12;
const LATEST_MS = Date.UTC(3000, 0);

export const fields = (value: unknown): Fields => (value && typeof value === 'object' ? (value as Fields) : NO_FIELDS);

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const name = (value: unknown): string | null =>
  typeof value === 'string' && value !== '' && value.length <= LONGEST_NAME ? value : null;

export const count = (value: unknown): number =>
  typeof value === 'number' && Number.isInteger(value) && value > 0 && value <= MOST_TOKENS ? value : 0;

/** Null for anything but a JSON object. */
export function parseFields(text: string): Fields | null {
  const value = fields(parseJson(text));
  return value === NO_FIELDS ? null : value;
}

export function timeOf(line: Fields, memory: Memory): number {
  const at = Date.parse(name(line.timestamp) ?? '');
  if (at > 0 && at < LATEST_MS) memory.at = at;
  return memory.at;
}
