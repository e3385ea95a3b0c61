import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Connection, Method, Params } from '../../shared/api.ts';
import { reasonOf } from '../../shared/fault.ts';
import type { Home } from '../platform/home.ts';
import { addressFile, receive, send, type ToController } from './wire.ts';

const LONGEST_SOCKET_PATH = 100;
const LONGEST_BACKLOG_BYTES = 4 * 2 ** 20;

/** A place that only this user can open, and the temporary folder that was made for it, if any. */
function chooseAddress(home: Home): { address: string; folder?: string } {
  if (process.platform === 'win32') return { address: `\\\\.\\pipe\\understudy-${randomUUID()}` };
  const inHome = join(home.dir, 'controller.sock');
  if (Buffer.byteLength(inHome) <= LONGEST_SOCKET_PATH) {
    rmSync(inHome, { force: true });
    return { address: inHome };
  }
  const folder = mkdtempSync(join(tmpdir(), 'understudy-'));
  return { address: join(folder, 'socket'), folder };
}

function attend(socket: Socket, controller: Pick<Connection, 'call' | 'onPush'>): void {
  receive<ToController>(socket, (message) => {
    // Other Windows users may read a pipe but not write to it, so nothing is sent to one who has not asked.
    if ('subscribe' in message) {
      const stop = controller.onPush((push) => {
        if (socket.writableLength < LONGEST_BACKLOG_BYTES) send(socket, { push });
      });
      socket.once('close', stop);
      return;
    }
    const { id, method, params } = message;
    controller.call(method, params as Params<Method>).then(
      (result) => send(socket, { id, result }),
      (error) => send(socket, { id, error: reasonOf(error) }),
    );
  });
}

/** Serves the API to other processes, and returns the way to stop. The caller holds the home folder's lock. */
export async function serve(home: Home, controller: Pick<Connection, 'call' | 'onPush'>): Promise<() => void> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    attend(socket, controller);
  });
  const { address, folder } = chooseAddress(home);
  await once(server.listen(address), 'listening');
  if (process.platform !== 'win32') chmodSync(address, 0o600);
  writeFileSync(addressFile(home), address, { mode: 0o600 });

  return () => {
    server.close();
    for (const socket of sockets) socket.destroySoon();
    rmSync(addressFile(home), { force: true });
    if (folder) rmSync(folder, { recursive: true, force: true });
  };
}
