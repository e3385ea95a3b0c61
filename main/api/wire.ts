import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { Method, Push } from '../../shared/api.ts';
import type { Reason } from '../../shared/fault.ts';
import type { Home } from '../platform/home.ts';

export type ToController = { id: number; method: Method; params: unknown } | { subscribe: true };
export type ToClient = { id: number; result: unknown } | { id: number; error: Reason } | { push: Push };

/** Holds the socket's address, which is not always inside the home folder. */
export function addressFile(home: Home): string {
  return join(home.dir, 'controller.address');
}

/** One JSON value a line. */
export function send(socket: Socket, message: ToController | ToClient): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Whatever is not a message ends the connection. */
export function receive<T>(socket: Socket, onMessage: (message: T) => void): void {
  let partial = '';
  socket.setEncoding('utf8');
  socket.on('error', () => socket.destroy());
  socket.on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    try {
      for (const line of lines) onMessage(JSON.parse(line));
    } catch {
      socket.destroy();
    }
  });
}
