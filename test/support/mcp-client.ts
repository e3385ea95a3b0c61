import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { installedPath } from '../../main/platform/install.ts';

/** The SDK's own client, on this user's `understudy mcp`. */
export async function mcpClientOf({ env }: { env: Record<string, string> }) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [installedPath('bin', 'understudy.js'), 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  return client;
}
