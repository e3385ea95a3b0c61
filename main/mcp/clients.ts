import type { Actor } from '../../shared/receipt.ts';

/** What the SDK's own client allows, less a margin. */
export const USUAL_WAIT_SECONDS = 50;
export const LONG_WAIT_SECONDS = 1500;
/** A minute more than the long wait, to gather the results in. */
export const TIMEOUT_SECONDS = LONG_WAIT_SECONDS + 60;

/** How long a call may wait before this client gives it up. `understudy connect` sets both sides explicitly. */
export function waitSeconds(client: string | undefined, hearsProgress: boolean, env: NodeJS.ProcessEnv): number {
  if (Number(env.UNDERSTUDY_WAIT_SECONDS) > 0) return Number(env.UNDERSTUDY_WAIT_SECONDS);
  if (client === 'claude-code')
    return Math.min(LONG_WAIT_SECONDS, (0.9 * Number(env.MCP_TOOL_TIMEOUT)) / 1000 || Infinity);
  // Of the known clients, only OpenCode restarts its clock on progress.
  return client === 'opencode' && hearsProgress ? LONG_WAIT_SECONDS : USUAL_WAIT_SECONDS;
}

/** The identifiers by which this call is found in the client's own log. */
export function actorOf(client: string | undefined, meta: Record<string, unknown>, env: NodeJS.ProcessEnv): Actor {
  const first = (...values: unknown[]): string | undefined =>
    values.find((value): value is string => typeof value === 'string' && value !== '');
  return {
    via: 'mcp',
    client: client === 'codex-mcp-client' ? 'codex' : first(client),
    thread: first(meta.threadId, client === 'claude-code' && env.CLAUDE_CODE_SESSION_ID),
    call: first(meta.callId, meta['claudecode/toolUseId']),
  };
}
