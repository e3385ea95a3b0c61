// The low-level server, because the SDK's generated schemas would cost a supervisor twice the bytes.
import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../package.json' with { type: 'json' };
import { reasonOf, refuse } from '../../shared/fault.ts';
import { reachController } from '../api/launch.ts';
import { openHome } from '../platform/home.ts';
import { forSupervisor } from './brief.ts';
import { CALLS } from './calls.ts';
import { actorOf, waitSeconds } from './clients.ts';
import { INSTRUCTIONS, TOOLS } from './tools.ts';

const PROGRESS_EVERY_MS = 10_000;

function result(value: object, isError?: true): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], isError };
}

/** Serves MCP on standard input and output until the client leaves. Its jobs go on without it. */
export async function serveMcp(): Promise<void> {
  const server = new Server(
    { name: 'understudy', version: manifest.version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const client = server.getClientVersion()?.name;
    const progressToken = params._meta?.progressToken;
    const deadline = performance.now() + 1000 * waitSeconds(client, progressToken !== undefined, process.env);
    let [progress, message] = [0, 'Working'];
    const report = (): void => {
      if (progressToken === undefined) return;
      sendNotification({
        method: 'notifications/progress',
        params: { progressToken, progress: ++progress, message },
      }).catch(() => {});
    };
    const heartbeat = setInterval(report, PROGRESS_EVERY_MS);

    try {
      const work = Object.hasOwn(CALLS, params.name) ? CALLS[params.name] : undefined;
      if (!work) refuse('bad-request', `There is no tool "${params.name}".`, `Use ${Object.keys(CALLS).join(', ')}.`);
      // A connection for each call: the controller may have left, or changed hands, since the last.
      const { call, onPush, close } = await reachController(openHome());
      // A client that gives up cancels its wait, not the jobs.
      signal.addEventListener('abort', close);
      onPush((push) => {
        if (push.type !== 'job' || !push.receipt.step) return;
        message = `${push.receipt.id}: ${push.receipt.step}`;
        report();
      });
      const by = actorOf(client, params._meta ?? {}, process.env);
      return result(await work(params.arguments, { call, by, deadline }).finally(close));
    } catch (error) {
      return result({ error: forSupervisor(reasonOf(error)) }, true);
    } finally {
      clearInterval(heartbeat);
    }
  });

  await server.connect(new StdioServerTransport());
  await once(process.stdin, 'end');
  await server.close();
}
