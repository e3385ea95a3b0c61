import { isDeepStrictEqual } from 'node:util';
import { formatCommand } from '../../shared/format.ts';
import type { Argv } from '../../shared/task.ts';
import { toArgv } from '../config/command.ts';
import type { Message, Prompt, ToolCall } from '../models/model.ts';
import { argumentsOf } from './agents/agent.ts';

const SHELLS = ['bash', 'terminal', 'execute_bash', 'shell'];

/** Whether a line of shell only runs one of these checks, perhaps from the repository and with its errors shown. */
function runsCheck(command: string, checks: Argv[], work: string): boolean {
  const [, folder = work, rest = ''] = /^(?:cd +(\S+) +&& +)?(.*?)(?: 2>&1)?$/s.exec(command.trim()) ?? [];
  try {
    const argv = toArgv(rest);
    return `${folder}/`.startsWith(`${work}/`) && checks.some((check) => isDeepStrictEqual(check, argv));
  } catch {
    // It needs a real shell.
    return false;
  }
}

/**
 * Models that were trained on these agents call for a shell, offered or not. One of the contract's checks becomes a
 * call of `check`. Any other command is left for the agent to reject, and the model is told why in our words.
 */
export class ShellCalls {
  readonly #checks: Argv[];
  readonly #work: string;
  /** As the model wrote them, by id. */
  readonly #seen = new Map<string, { call: ToolCall; refusal: string | null }>();

  constructor(checks: Argv[], work: string) {
    this.#checks = checks;
    this.#work = work;
  }

  /** The call as the agent gets it. */
  translate(call: ToolCall): ToolCall {
    if (!SHELLS.includes(call.name)) return call;
    const { command } = argumentsOf(call);
    const given = typeof command === 'string' ? command : '';
    const allowed = this.#checks.map(formatCommand).join('; ');
    const refusal = runsCheck(given, this.#checks, this.#work)
      ? null
      : `\`${given.slice(0, 120).toWellFormed()}\` was not run. There is no shell: use the file tools. Only the checks can be run: ${allowed}`;
    this.#seen.set(call.id, { call, refusal });
    return refusal ? call : { id: call.id, name: 'check', arguments: {} };
  }

  refusalOf(id: string): string | null {
    return this.#seen.get(id)?.refusal ?? null;
  }

  /** The prompt with each of these calls as the model wrote it, which a server's cache also holds. */
  restore(prompt: Prompt): Prompt {
    const messages = prompt.messages.map((message): Message => {
      if (message.role === 'assistant') {
        return { ...message, calls: message.calls.map((call) => this.#seen.get(call.id)?.call ?? call) };
      }
      const seen = message.role === 'tool' && this.#seen.get(message.callId);
      return seen ? { ...message, name: seen.call.name, content: seen.refusal ?? message.content } : message;
    });
    return { ...prompt, messages };
  }
}
