// The controller with no dock. The CLI and the MCP server start it when they find none.
import { existsSync } from 'node:fs';
import { reasonOf } from '../shared/fault.ts';
import type { Started } from './api/launch.ts';
import { startHost } from './host.ts';
import type { Home } from './platform/home.ts';

/** Long enough that a loaded model and a warm sandbox serve the next command. */
const IDLE_MS = 5 * 60_000;

function report(started: Started): Promise<unknown> {
  return new Promise((resolve) => process.send?.(started, resolve));
}

// The log lies in the home folder, and a full disk is no reason to die.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const home: Home = JSON.parse(process.argv[2] ?? '');
try {
  const host = await startHost(home, 'headless');
  await report({ state: host ? 'serving' : 'taken' });
  if (host) {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => host.close());
    setInterval(() => (host.idleMs() > IDLE_MS || !existsSync(home.dir)) && host.close(), 5000);
    await host.closed;
  }
} catch (error) {
  await report({ state: 'failed', reason: reasonOf(error) });
}
process.exit();
