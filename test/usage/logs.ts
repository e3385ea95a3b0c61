// Lines as Codex and Claude Code write them, in their order of keys.

export const SECRET = 'the-conversation-itself';
export const START = Date.UTC(2026, 5, 1, 12);

export const jsonl = (lines: unknown[]) =>
  lines
    .flat(2)
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');

const NONE = { input: 0, cached: 0, written: 0, output: 0, reasoning: 0 };

/** `input` includes what was cached and written. */
export const counts = (input: number, output: number, more = {}) => ({ ...NONE, input, output, ...more });

export const sumOf = (all) =>
  all.reduce((sum, one) => Object.fromEntries(Object.keys(NONE).map((key) => [key, sum[key] + one[key]])), NONE);

const codexUsage = ({ input, cached, written, output, reasoning }) => ({
  input_tokens: input,
  cached_input_tokens: cached,
  cache_write_input_tokens: written,
  output_tokens: output,
  reasoning_output_tokens: reasoning,
  total_tokens: input + output,
});

/** `records: false` is a Codex that logs only running totals. `inherited` is a fork's starting total. */
export function codexThread(id: string, options = {}) {
  const { records = true, parent, cwd = '/repo', model = 'gpt-5', inherited = NONE } = options;
  let { at = START } = options;
  let [ordinal, total, turn, root] = [0, inherited, '', ''];
  const line = (type, payload) => ({ timestamp: new Date(at++).toISOString(), ordinal: ordinal++, type, payload });
  const completed = (item) => line('event_msg', { type: 'item_completed', thread_id: id, turn_id: turn, item });
  const tokenCount = (last) =>
    line('event_msg', {
      type: 'token_count',
      info: { total_token_usage: codexUsage(total), last_token_usage: codexUsage(last), model_context_window: 272_000 },
      rate_limits: { limit_id: 'codex', primary: { used_percent: 12.5, window_minutes: 300 }, secondary: null },
    });
  const requested = (call_id, name, input, more = {}) =>
    line('response_item', { type: 'function_call', name, ...more, arguments: JSON.stringify(input), call_id });
  const answered = (call_id, output) => line('response_item', { type: 'function_call_output', call_id, output });
  const mcpItem = (call, server, tool, input) =>
    completed({ type: 'McpToolCall', id: call, server, tool, arguments: input, status: 'completed' });
  return {
    line,
    tokenCount,
    mcpItem,
    get total() {
      return total;
    },
    wait(ms: number) {
      at += ms;
      return [];
    },
    start: (instructions = SECRET) =>
      line('session_meta', { id, forked_from_id: parent, cwd, base_instructions: { text: instructions } }),
    turn(turnId: string, rootId = turnId, text = SECRET) {
      [turn, root] = [turnId, rootId];
      return [
        line('event_msg', { type: 'task_started', turn_id: turn }),
        line('turn_context', { turn_id: turn, root_turn_id: root, cwd, model }),
        line('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] }),
      ];
    },
    response(response_id: string, used, text = SECRET) {
      total = sumOf([total, used]);
      const where = { thread_id: id, session_id: id, turn_id: turn, root_turn_id: root, response_id, model };
      const usage = {
        usage: codexUsage(used),
        turn_token_usage: codexUsage(total),
        thread_token_usage: codexUsage(total),
      };
      return [
        line('response_item', { type: 'reasoning', summary: [], encrypted_content: text }),
        ...(records ? [line('token_usage_record', { ...where, ...usage })] : []),
        tokenCount(used),
      ];
    },
    mcp: (call: string, tool: string, input = {}, server = 'understudy') => [
      requested(call, tool, input, { namespace: `mcp__${server}` }),
      mcpItem(call, server, tool, input),
      answered(call, SECRET),
    ],
    shell: (call: string, cmd: string, output = SECRET) => [
      requested(call, 'exec_command', { cmd }),
      completed({ type: 'CommandExecution', id: call, command: ['/bin/bash', '-lc', cmd], aggregated_output: output }),
      answered(call, output),
    ],
    script: (call_id: string, input: string) =>
      line('response_item', { type: 'custom_tool_call', call_id, name: 'exec', input }),
  };
}

export function claudeSession(sessionId: string, options = {}) {
  const { agentId, cwd = '/repo', model = 'claude-sonnet-4-5' } = options;
  let { at = START } = options;
  let [serial, promptId] = [0, ''];
  const uuid = (number: number) => `${sessionId.slice(0, 24)}${String(number).padStart(12, '0')}`;
  const line = (fields) => ({
    parentUuid: serial ? uuid(serial) : null,
    isSidechain: Boolean(agentId),
    ...fields,
    uuid: uuid(++serial),
    timestamp: new Date(at++).toISOString(),
    userType: 'external',
    cwd,
    sessionId,
    version: '2.1.358',
    gitBranch: 'main',
  });
  const user = (content, more = {}) =>
    line({ promptId, agentId, type: 'user', message: { role: 'user', content }, ...more });
  return {
    wait(ms: number) {
      at += ms;
      return [];
    },
    prompt(id: string, text = SECRET) {
      promptId = id;
      return user(text);
    },
    /** A line for each block, each with the usage as it stood. Unless `finished`, the final count came too late. */
    reply(id: string, used, blocks: object[] = [{ type: 'text', text: SECRET }], finished = true) {
      return blocks.map((block, index) => {
        const isFinal = finished && index === blocks.length - 1;
        const usage = {
          input_tokens: used.input - used.cached - used.written,
          cache_creation_input_tokens: used.written,
          cache_read_input_tokens: used.cached,
          output_tokens: isFinal ? used.output : 1,
          service_tier: 'standard',
          cache_creation: { ephemeral_5m_input_tokens: used.written, ephemeral_1h_input_tokens: 0 },
        };
        const stop_reason = isFinal ? 'end_turn' : null;
        const message = { id, type: 'message', role: 'assistant', model, content: [block], stop_reason, usage };
        return line({ agentId, message, requestId: `req_${id}`, type: 'assistant' });
      });
    },
    result: (tool_use_id: string, content = SECRET) =>
      user([{ tool_use_id, type: 'tool_result', content }], { toolUseResult: { stdout: content } }),
  };
}

export const toolUse = (id: string, name: string, input = {}) => ({ type: 'tool_use', id, name, input });
