import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const START_DEADLINE_MS = 100_000;

export interface ServerProcess {
  pid: number;
  /** The end of what it has printed so far. */
  log(): string;
  stop(): Promise<void>;
}

/** Starts a long-running program and resolves once it is ready. It is ended, at the latest, with this process. */
export async function startServer(
  program: string,
  args: string[],
  { isReady, ...options }: SpawnOptions & { isReady(log: string): Promise<boolean> | boolean },
): Promise<ServerProcess> {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const end = () => child.kill();
  process.once('exit', end);

  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => (log = (log + text).slice(-64_000)));
  }
  const stop = async () => {
    process.off('exit', end);
    end();
    await exited;
  };

  const deadline = Date.now() + START_DEADLINE_MS;
  while (!(await isReady(log))) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`${program} did not start:\n${log.slice(-2000)}`);
    }
    await sleep(50);
  }
  return { pid: child.pid as number, log: () => log, stop };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export function answers(url: string): Promise<boolean> {
  return fetch(url).then(
    (response) => response.ok,
    () => false,
  );
}
