import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import type { Connection, Method, Params, Push, Results } from '../../shared/api.ts';
import { Fault } from '../../shared/fault.ts';
import type { Home } from '../platform/home.ts';
import { addressFile, receive, send, type ToClient } from './wire.ts';

function controllerGone(): Fault {
  const remedy = 'Nothing is lost: `understudy jobs` starts it again and shows where things stand.';
  return new Fault('controller-gone', 'infrastructure', "Understudy's controller stopped before it answered.", remedy);
}

function over(socket: Socket): Connection {
  const waiting = new Map<number, { resolve(result: unknown): void; reject(fault: Fault): void }>();
  const listeners = new Set<(push: Push) => void>();
  let lastId = 0;
  let subscribed = false;

  receive<ToClient>(socket, (message) => {
    if ('push' in message) {
      for (const listener of listeners) listener(message.push);
      return;
    }
    if ('error' in message) waiting.get(message.id)?.reject(Fault.from(message.error));
    else waiting.get(message.id)?.resolve(message.result);
    waiting.delete(message.id);
  });
  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  void closed.then(() => {
    for (const { reject } of waiting.values()) reject(controllerGone());
  });

  return {
    call: <M extends Method>(method: M, params: Params<M>) =>
      new Promise<Results[M]>((resolve, reject) => {
        if (socket.destroyed) return reject(controllerGone());
        waiting.set(++lastId, { resolve, reject });
        send(socket, { id: lastId, method, params });
      }),
    onPush(listener) {
      if (!subscribed) send(socket, { subscribe: true });
      subscribed = true;
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    closed,
    close() {
      socket.destroy();
      return closed;
    },
  };
}

/** Attaches to this home's controller. Null when none listens. */
export async function connect(home: Home): Promise<Connection | null> {
  try {
    const socket = createConnection(readFileSync(addressFile(home), 'utf8'));
    await once(socket, 'connect');
    return over(socket);
  } catch {
    return null;
  }
}
