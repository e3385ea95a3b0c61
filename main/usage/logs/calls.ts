import { type Facts, fields, list, name } from './facts.ts';

// Tells a supervisor's dealings with Understudy from its other work. In doubt it is other work.

const OUR_TOOLS = new Set(['delegate', 'wait', 'review', 'cancel']);

/** Tools that only find, await or start other tools and agents, whose own calls are judged in their turn. */
const OVERHEAD = new Set([
  ...['ToolSearch', 'TodoWrite', 'Task', 'Agent', 'TaskOutput', 'BashOutput'],
  ...['tool_search', 'update_plan', 'wait', 'write_stdin', 'spawn_agent', 'wait_agent', 'close_agent'],
]);
const SHELLS = new Set(['Bash', 'PowerShell', 'shell', 'shell_command', 'exec_command']);

const JOB_ID = /^[a-z][a-z\d]{5}$/;
const OUR_COMMAND = /^(?:\w+=\S* +)*(?:npx +|node +)?(?:\S*[\\/])?understudy(?:\.\w+)?(?: |$)/;
const JOB_COMMAND = / (?:wait|show|diff|log|accept|reject|repair|escalate|apply|undo|cancel|retry) (.*)/;
const HARMLESS_COMMAND = /^(?:(?:cd|sleep)\b|\| *(?:head|tail|jq)\b|$)/;

export interface Call {
  id: unknown;
  turn: string;
  /** Its arguments, which are parsed only when they matter. */
  input(): unknown;
}

export function noteMcpCall(server: string, tool: string, { id, turn, input }: Call, facts: Facts): void {
  const certain = /understudy/i.test(server);
  if (!certain && !OUR_TOOLS.has(tool)) {
    facts.otherWork(turn);
    return;
  }
  const { ids, decisions } = fields(input());
  const named = [...list(ids), ...list(decisions).map((decision) => fields(decision).id)];
  const jobs = named.map((job) => name(job) ?? '').filter((job) => JOB_ID.test(job));
  facts.ownCall(turn, { id: name(id) ?? turn, certain, jobs });
}

function scriptOf(command: unknown): string {
  if (!Array.isArray(command)) return typeof command === 'string' ? command : '';
  if (/^-(l?c|Command)$/.test(String(command.at(-2)))) return String(command.at(-1));
  return command.map((word) => (/[\s;&|]/.test(String(word)) ? "''" : word)).join(' ');
}

/** `command` is a line for a shell, or an argument list. */
export function noteCommand(command: unknown, { id, turn }: Omit<Call, 'input'>, facts: Facts): void {
  const script = scriptOf(command);
  if (!script.includes('understudy')) {
    facts.otherWork(turn);
    return;
  }
  const bare = script.replace(/"[^"]*"|'[^']*'/g, "''").replace(/\\\n|\d>&\d/g, ' ');
  const steps = bare.split(/&&?|\|\||[;\n]|(?=\|)/).map((step) => step.trim());
  const ours = steps.filter((step) => OUR_COMMAND.test(step));
  if (steps.some((step) => !OUR_COMMAND.test(step) && !HARMLESS_COMMAND.test(step))) facts.otherWork(turn);
  const words = ours.flatMap(
    (step) =>
      JOB_COMMAND.exec(step)?.[1]
        ?.replace(/--(?!json|apply)\S+ +\S+/g, '')
        .split(' ') ?? [],
  );
  const jobs = words.filter((word) => JOB_ID.test(word));
  if (ours.length > 0) facts.ownCall(turn, { id: name(id) ?? turn, certain: true, jobs });
}

export function noteToolCall(tool: string, call: Call, facts: Facts): void {
  const [, server, mcpTool] = /^mcp__(.+)__(.+)$/.exec(tool) ?? [];
  if (server && mcpTool) noteMcpCall(server, mcpTool, call, facts);
  else if (SHELLS.has(tool)) {
    const { command, cmd } = fields(call.input());
    noteCommand(command ?? cmd, call, facts);
  } else if (!OVERHEAD.has(tool)) facts.otherWork(call.turn);
}

/** In Codex's code mode a script calls the tools. Those that may be ours are logged again, each with its id. */
export function noteScript(script: string, turn: string, facts: Facts): void {
  for (const [, tool = ''] of script.matchAll(/\btools\.(\w+)\(/g)) {
    const mayBeOurs = SHELLS.has(tool) ? script.includes('understudy') : tool.startsWith('mcp__');
    if (!mayBeOurs && !OVERHEAD.has(tool)) facts.otherWork(turn);
  }
}
