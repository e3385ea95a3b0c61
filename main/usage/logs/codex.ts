import { noteCommand, noteMcpCall, noteScript, noteToolCall } from './calls.ts';
import {
  type Counts,
  count,
  type Facts,
  type Fields,
  type Format,
  fields,
  type Memory,
  name,
  parseFields,
  timeOf,
} from './facts.ts';

const HEAD_BYTES = 300;
const HEAD =
  /^\{"timestamp": ?"[^"]*", ?(?:"ordinal": ?\d+, ?)?"type": ?"(\w+)", ?"payload": ?\{(?:"type": ?"(\w+)"(?:[^{]*"item": ?\{"type": ?"(\w+)")?)?/;

const SHELL_CALL = /"name":"(?:exec_command|shell_command|shell)","arguments"/;
/** A command comes before its output, which may be long and may say anything. */
const COMMAND_BYTES = 1024;
const READ_WHOLE = new Set(['session_meta', 'turn_context', 'token_usage_record']);
const OTHER_WORK = new Set(['FileChange', 'WebSearch', 'ImageView', 'ImageGeneration', 'DynamicToolCall']);

function countsOf(value: unknown): Counts | null {
  if (!value) return null;
  const usage = fields(value);
  return {
    input: count(usage.input_tokens),
    cached: count(usage.cached_input_tokens),
    written: count(usage.cache_write_input_tokens),
    output: count(usage.output_tokens),
    reasoning: count(usage.reasoning_output_tokens),
  };
}

/** A total that fell has started again from zero. */
function growth(total: Counts, before: Counts | undefined): Counts {
  if (!before || total.input < before.input) return total;
  const of = (key: keyof Counts): number => count((total[key] ?? 0) - (before[key] ?? 0));
  return {
    input: of('input'),
    cached: of('cached'),
    written: of('written'),
    output: of('output'),
    reasoning: of('reasoning'),
  };
}

const echoOf = (total: Counts, last: Counts): string => `${total.input} ${total.output} ${last.input} ${last.output}`;

function readSession(payload: Fields, memory: Memory, facts: Facts): void {
  const thread = name(payload.id);
  const spawn = fields(fields(fields(payload.source).subagent).thread_spawn);
  const parent = name(payload.forked_from_id) ?? name(payload.parent_thread_id) ?? name(spawn.parent_thread_id);
  if (thread && parent) facts.descent(thread, parent);
  // A fork's file goes on to quote its parent's introduction.
  if (memory.introduced || !thread) return;
  Object.assign(memory, { introduced: true, thread, turn: thread, project: name(payload.cwd) });
}

function readRecord(payload: Fields, at: number, memory: Memory, facts: Facts): void {
  const counts = countsOf(payload.usage);
  if (!counts) return;
  const total = countsOf(payload.thread_token_usage);
  const echo = total && echoOf(total, counts);
  memory.recorded = true;
  const place = {
    client: memory.client,
    turn: name(payload.root_turn_id) ?? name(payload.turn_id) ?? memory.turn,
    thread: name(payload.thread_id) ?? memory.thread,
    project: memory.project,
    model: name(payload.model) ?? memory.model,
  };
  const id = name(payload.response_id) ?? `${place.thread} ${echo ?? at}`;
  facts.response(place, { id, echo, at, lowerBound: false, aside: false, ...counts });
}

/** These recur with a new time and the same total, and a fork's total begins with its parent's. */
function readRunningTotal(info: Fields, at: number, memory: Memory, facts: Facts): void {
  const total = countsOf(info.total_token_usage);
  const before = memory.total;
  if (total && total.input === before?.input && total.output === before.output) return;
  const last = countsOf(info.last_token_usage) ?? (total && growth(total, before));
  memory.total = total ?? before;
  if (!last || last.input + last.output === 0) return;
  const echo = total ? echoOf(total, last) : `${at} ${last.input} ${last.output}`;
  facts.response(memory, { id: null, echo, at, lowerBound: false, aside: false, ...last });
}

function readRequestedCall(payload: Fields, { turn }: Memory, facts: Facts): void {
  const tool = name(payload.name) ?? '';
  const namespace = name(payload.namespace)?.replace(/_*$/, '__') ?? '';
  const call = { id: payload.call_id, turn, input: () => parseFields(String(payload.arguments)) };
  if (payload.type === 'local_shell_call') noteCommand(fields(payload.action).command, call, facts);
  else if (payload.type === 'custom_tool_call' && tool === 'exec') noteScript(String(payload.input), turn, facts);
  else if (payload.type !== 'tool_search_call')
    noteToolCall(namespace.startsWith('mcp__') ? namespace + tool : tool, call, facts);
}

function readCompletedCall(item: Fields, { turn }: Memory, facts: Facts): void {
  const call = { id: item.id, turn, input: () => item.arguments };
  if (item.type === 'McpToolCall') noteMcpCall(name(item.server) ?? '', name(item.tool) ?? '', call, facts);
  else if (item.type === 'CommandExecution') noteCommand(item.command, call, facts);
  else if (OTHER_WORK.has(name(item.type) ?? '')) facts.otherWork(turn);
}

export const codex: Format = {
  skims(line, memory, facts) {
    const head = line.toString('latin1', 0, HEAD_BYTES);
    const [, type, kind, item] = HEAD.exec(head) ?? [];
    if (!type || READ_WHOLE.has(type)) return false;
    if (kind === 'function_call' && SHELL_CALL.test(head) && !line.includes('understudy')) {
      facts.otherWork(memory.turn);
      return true;
    }
    if (type === 'response_item') return kind !== undefined && !kind.endsWith('_call');
    if (type !== 'event_msg') return true;
    if (kind === 'token_count') return memory.recorded === true;
    if (kind !== 'item_completed') return kind !== undefined && kind !== 'task_started';
    if (!item || item === 'McpToolCall') return false;
    if (item === 'CommandExecution' && line.toString('latin1', 0, COMMAND_BYTES).includes('understudy')) return false;
    readCompletedCall({ type: item }, memory, facts);
    return true;
  },

  read(line, memory, facts) {
    const payload = fields(line.payload);
    const kind = line.type === 'event_msg' ? payload.type : line.type;
    if (kind === 'session_meta') readSession(payload, memory, facts);
    else if (kind === 'token_usage_record') readRecord(payload, timeOf(line, memory), memory, facts);
    else if (kind === 'item_completed') readCompletedCall(fields(payload.item), memory, facts);
    else if (kind === 'token_count' && !memory.recorded)
      readRunningTotal(fields(payload.info), timeOf(line, memory), memory, facts);
    else if (kind === 'response_item' && name(payload.type)?.endsWith('_call'))
      readRequestedCall(payload, memory, facts);
    else if (kind === 'turn_context' || kind === 'task_started') {
      memory.turn = name(payload.root_turn_id) ?? name(payload.turn_id) ?? `${memory.thread}@${timeOf(line, memory)}`;
      memory.model = name(payload.model) ?? memory.model;
      memory.project = name(payload.cwd) ?? memory.project;
    }
  },
};
