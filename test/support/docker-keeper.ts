// Runs a private Docker engine for as long as anybody holds a connection to the lease socket. The system closes the
// connections of a process that dies, so test runs can share the engine and none can leave it behind.
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cachePath, withLock } from '../../bin/runtime/cache.js';
import { succeeds } from '../../bin/runtime/programs.js';
import { startServer } from './server-process.ts';

/** Long enough to reach the next test file without a restart. */
const LINGER_MS = 20_000;
const LEAVE_HOST_NETWORK_ALONE = ['--bridge=none', '--iptables=false', '--ip-forward=false', '--ip-masq=false'];

const leaseSocket = process.argv[2] as string;

async function lend(host: string): Promise<void> {
  let holders = 0;
  const server = createServer((lease) => {
    holders++;
    lease.on('error', () => {}).write(host);
    lease.resume().on('close', () => {
      holders--;
      idle.refresh();
    });
  });
  const idle = setTimeout(() => holders === 0 && server.close(), LINGER_MS);
  await rm(leaseSocket, { force: true });
  await once(server.listen(leaseSocket), 'listening');
  process.send?.('ready');
  await once(server, 'close');
}

await withLock('docker-engine', async () => {
  // Socket paths end at 108 bytes, so the engine's are not kept in the cache.
  const folder = await mkdtemp(join(tmpdir(), 'dockerd-'));
  const host = `unix://${folder}/docker.sock`;
  const paths = ['--data-root', cachePath('docker-data'), '--exec-root', `${folder}/run`, '--pidfile', `${folder}/pid`];
  const engine = await startServer('dockerd', ['--host', host, ...paths, ...LEAVE_HOST_NETWORK_ALONE], {
    isReady: (log) => log.includes('API listen on') && succeeds('docker', ['--host', host, 'version']),
  });
  await lend(host).finally(engine.stop);
  await succeeds('umount', [`${folder}/run/netns/default`]);
  await rm(folder, { recursive: true, force: true });
});
