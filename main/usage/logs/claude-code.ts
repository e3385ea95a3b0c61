import { noteToolCall } from './calls.ts';
import { count, type Facts, type Fields, type Format, fields, list, type Memory, name, timeOf } from './facts.ts';

const HEAD_BYTES = 260;
const HEAD =
  /^\{(?:"parentUuid": ?(?:null|"[^"]*"), ?"isSidechain": ?\w+, ?(?:"promptId": ?"([\w-]+)", ?)?(?:"agentId": ?"[^"]*", ?)?)?(?:"attachment": ?\{)?"type": ?"([\w-]+)"/;

/** Notices that Claude Code writes itself, in a model's name. */
const NO_MODEL = '<synthetic>';

/** Without `promptId`, a turn starts at each message that a person wrote. */
function readPrompt(line: Fields, memory: Memory): void {
  const isToolResult = list(fields(line.message).content).some((block) => fields(block).type === 'tool_result');
  const isTyped = !isToolResult && !line.isSidechain && !line.isMeta;
  memory.turn = name(line.promptId) ?? (isTyped ? name(line.uuid) : null) ?? memory.turn;
}

function readReply(line: Fields, memory: Memory, facts: Facts): void {
  const message = fields(line.message);
  const id = name(message.id) ?? name(line.requestId) ?? name(line.uuid);
  if (!id || !message.usage || message.model === NO_MODEL) return;
  memory.thread = name(line.sessionId) ?? memory.thread;
  memory.project = name(line.cwd) ?? memory.project;
  memory.model = name(message.model);

  const usage = fields(message.usage);
  const cached = count(usage.cache_read_input_tokens);
  const written = count(usage.cache_creation_input_tokens);
  facts.response(memory, {
    id,
    echo: null,
    at: timeOf(line, memory),
    lowerBound: !message.stop_reason,
    aside: line.isSidechain === true,
    input: count(usage.input_tokens) + cached + written,
    cached,
    written,
    output: count(usage.output_tokens),
    reasoning: null,
  });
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
