// Every word here is paid for in each of a supervisor's requests: the list and instructions stay under 3,000 bytes.
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { TIMEOUT_SECONDS } from './clients.ts';

/** Where Codex keeps the tools inside `exec`, the model sees only the first 250 characters, and no schema. */
export const INSTRUCTIONS =
  'Give small coding tasks that a command can check to a free local model: delegate({repo,tasks:[{objective,checks:[cmd]}]}). ' +
  `It waits for minutes, so begin an exec script with // @exec: {"yield_time_ms":${1000 * TIMEOUT_SECONDS}}\n` +
  'Batch tasks in one call. Do not poll, re-read files or rerun tests: "passed" was proved in a sandbox; "unproved" ' +
  'was not, so read that diff with care. Then make one review call. Keep design work and unclear tasks for yourself.';

const text = { type: 'string' };
const flag = { type: 'boolean' };
const texts = { type: 'array', items: text };
const described = (schema: object, description: string): object => ({ ...schema, description });

function object(properties: Record<string, object>, required: string[]): Tool['inputSchema'] {
  return { type: 'object', properties, required };
}

/** Without these, Codex refuses to run a tool unattended. Applying is undoable, so nothing is destructive. */
const annotations = { destructiveHint: false, openWorldHint: false };

const task = object(
  {
    objective: text,
    checks: described(texts, "Commands, no shell. Default: the repo's tests"),
    write: described(texts, 'Globs'),
    context: described(texts, 'Files to show'),
    files: described({ type: 'object', additionalProperties: text }, 'New tests: path to text'),
    update_tests: described(flag, 'Old assertions may change'),
    kind: { enum: ['fix', 'change', 'refactor', 'tests'] },
    lane: described({ enum: ['implementation', 'advisory'] }, 'advisory: answer a question about context'),
    max_words: { type: 'integer' },
    name: text,
    after: described(texts, 'Names or ids to build on'),
  },
  ['objective'],
);

const decision = object(
  {
    id: text,
    hash: text,
    decision: { enum: ['accept', 'repair', 'reject', 'escalate'] },
    apply: described(flag, 'Write it to the repo'),
    anyway: flag,
    patch: described(text, 'For repair: unified diff on top of the candidate'),
    reason: text,
  },
  ['id', 'decision'],
);

export const TOOLS: Tool[] = [
  {
    name: 'delegate',
    description: 'Run tasks locally and wait for their diffs. Safe to repeat.',
    inputSchema: object(
      {
        repo: described(text, 'Absolute path'),
        tasks: { type: 'array', items: task },
        wait: described(flag, 'false: only queue'),
        forecast: described(flag, 'true: run nothing, give odds and time'),
      },
      ['repo', 'tasks'],
    ),
    annotations,
  },
  {
    name: 'wait',
    description: 'Wait for jobs that are still running. diff_from reads a large diff from that offset.',
    inputSchema: object({ ids: texts, diff_from: { type: 'integer' } }, ['ids']),
    annotations: { ...annotations, readOnlyHint: true },
  },
  {
    name: 'review',
    description: "Decide on jobs. accept needs the candidate's hash.",
    inputSchema: object({ decisions: { type: 'array', items: decision } }, ['decisions']),
    annotations,
  },
  { name: 'cancel', description: 'Stop jobs.', inputSchema: object({ ids: texts }, ['ids']), annotations },
];
