import { noteToolCall } from './calls.ts';
import {
  type Counts,
  count,
  type Facts,
  type Fields,
  type Format,
  fields,
  list,
  type Memory,
  name,
  timeOf,
} from './facts.ts';

const HEAD_BYTES = 260;
const HEAD =
  /^\{(?:"parentUuid": ?(?:null|"[^"]*"), ?"isSidechain": ?\w+, ?(?:"promptId": ?"([\w-]+)", ?)?(?:"agentId": ?"[^"]*", ?)?)?(?:"attachment": ?\{)?"type": ?"([\w-]+)"/;

/** Notices that Claude Code writes itself, in a model's name. */
const NO_MODEL = '<synthetic>';
const ADVICE = 'advisor_message';

/** Without `promptId`, a turn starts at each message that a person wrote. */
function readPrompt(line: Fields, memory: Memory): void {
  const isToolResult = list(fields(line.message).content).some((block) => fields(block).type === 'tool_result');
  const isTyped = !isToolResult && !line.isSidechain && !line.isMeta;
  memory.turn = name(line.promptId) ?? (isTyped ? name(line.uuid) : null) ?? memory.turn;
}

function countsOf(usage: Fields): Counts {
  const cached = count(usage.cache_read_input_tokens);
  const written = count(usage.cache_creation_input_tokens);
  const input = count(usage.input_tokens) + cached + written;
  return { input, cached, written, output: count(usage.output_tokens), reasoning: null };
}

/** A message's own counts leave out an advisor, a compaction, and a model that declined before another answered. */
function isCountedApart({ type, model }: Fields, fallback: Fields | undefined): boolean {
  if (type === 'message') return Boolean(fallback && model && model !== fallback.model);
  return type === ADVICE || type === 'compaction';
}

function readReply(line: Fields, memory: Memory, facts: Facts): void {
  const message = fields(line.message);
  const id = name(message.id) ?? name(line.requestId) ?? name(line.uuid);
  if (!id || !message.usage || message.model === NO_MODEL) return;
  memory.thread = name(line.sessionId) ?? memory.thread;
  memory.project = name(line.cwd) ?? memory.project;
  memory.model = name(message.model);

  const usage = fields(message.usage);
  const shared = { echo: null, at: timeOf(line, memory), aside: line.isSidechain === true };
  facts.response(memory, { ...shared, id, lowerBound: !message.stop_reason, ...countsOf(usage) });
  const iterations = list(usage.iterations).map(fields);
  const fallback = iterations.find(({ type }) => type === 'fallback_message');
  for (const [index, iteration] of iterations.entries()) {
    if (!isCountedApart(iteration, fallback)) continue;
    const model = name(iteration.model) ?? (iteration.type === ADVICE ? name(line.advisorModel) : memory.model);
    facts.response(
      { ...memory, model },
      { ...shared, id: `${id} ${index}`, lowerBound: false, ...countsOf(iteration) },
    );
  }
  for (const { type, id: call, name: tool, input } of list(message.content).map(fields)) {
    if (type === 'tool_use' || type === 'server_tool_use')
      noteToolCall(name(tool) ?? '', { id: call, turn: memory.turn, input: () => input }, facts);
  }
}

export const claudeCode: Format = {
  skims(line, memory) {
    const [, prompt, type] = HEAD.exec(line.toString('latin1', 0, HEAD_BYTES)) ?? [];
    if (type !== 'user' || !prompt) return type !== undefined && type !== 'user' && type !== 'assistant';
    memory.turn = prompt;
    return true;
  },

  read(line, memory, facts) {
    if (line.type === 'user') readPrompt(line, memory);
    else if (line.type === 'assistant') readReply(line, memory, facts);
  },
};
