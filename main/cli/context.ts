import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Call, Connection } from '../../shared/api.ts';
import type { Actor, Receipt } from '../../shared/receipt.ts';
import { reachController } from '../api/launch.ts';
import { openHome } from '../platform/home.ts';
import { canAsk, printJson } from './terminal.ts';
import { receiptView } from './views/receipt.ts';

/** What a command works with. */
export interface Context<Options = object> {
  call: Call;
  onPush: Connection['onPush'];
  options: Options & { json?: boolean; repo?: string };
  args: string[];
  /** The first of them, for a command that requires one. */
  arg: string;
  repo: string;
  by: Actor;
  /** Prints `value` as JSON, or its view for people. */
  print(value: unknown, view: () => string): void;
  printReceipt(receipt: Receipt): void;
}

/** A coding agent's shell says whose it is, which ties the job to that agent's own log. */
function actor(): Actor {
  const { CODEX_THREAD_ID, CODEX_TOOL_CALL_ID, CLAUDE_CODE_SESSION_ID } = process.env;
  if (CODEX_THREAD_ID)
    return { via: 'script', client: 'codex', thread: CODEX_THREAD_ID, call: CODEX_TOOL_CALL_ID || undefined };
  if (CLAUDE_CODE_SESSION_ID) return { via: 'script', client: 'claude-code', thread: CLAUDE_CODE_SESSION_ID };
  return { via: canAsk() ? 'terminal' : 'script' };
}

/** Makes a command's action of `work`, with a connection to the controller for as long as it runs. */
export function connected<Options = object>(
  work: (context: Context<Options>) => Promise<void>,
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals<Context<Options>['options']>();
    const { call, onPush, close } = await reachController(openHome());
    const print: Context['print'] = (value, view) => (options.json ? printJson(value) : console.log(view()));
    const printReceipt = (receipt: Receipt): void => print(receipt, () => receiptView(receipt));
    try {
      await work({
        call,
        onPush,
        options,
        args: this.args,
        arg: this.args[0] ?? '',
        repo: resolve(options.repo ?? '.'),
        by: actor(),
        print,
        printReceipt,
      });
    } finally {
      await close();
    }
  };
}
