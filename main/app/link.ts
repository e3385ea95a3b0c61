import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call, Connection } from '../../shared/api.ts';
import type { DockPush } from '../../shared/bridge.ts';
import { Fault, type Reason, reasonOf } from '../../shared/fault.ts';

/** A controller that is starting or leaving holds the lock without listening. */
const RETRY_MS = 100;
const TRIES = 150;

/** The dock's one line to the controller, which outlives any connection: when one ends, it gets the next. */
export class Link extends EventEmitter<{ push: [DockPush]; broken: [Reason] }> {
  readonly #open: () => Promise<Connection | null>;
  #current: Promise<Connection> | null = null;
  #hasTried = false;
  #isClosed = false;

  /** `open` gives null when a controller exists but cannot be reached yet. */
  constructor(open: () => Promise<Connection | null>) {
    super();
    this.#open = open;
  }

  /** Waits out a change of controller. A call that the change cut off rejects, and is never sent again. */
  readonly call: Call = async (method, params) => (await this.#connection()).call(method, params);

  async close(): Promise<void> {
    this.#isClosed = true;
    const connection = await this.#current?.catch(() => null);
    await connection?.close();
  }

  #connection(): Promise<Connection> {
    this.#current ??= this.#reach().catch((error) => {
      // The next call tries again, so that mending the cause needs no restart.
      this.#current = null;
      this.emit('broken', reasonOf(error));
      throw error;
    });
    return this.#current;
  }

  async #reach(): Promise<Connection> {
    const isFirst = !this.#hasTried;
    this.#hasTried = true;
    for (let tries = 0; tries < TRIES && !this.#isClosed; tries++) {
      const connection = await this.#open();
      if (connection) {
        this.#follow(connection);
        if (!isFirst) this.emit('push', { type: 'reconnected' });
        return connection;
      }
      await sleep(RETRY_MS);
    }
    throw new Fault(
      'controller-unreachable',
      'infrastructure',
      'Another Understudy process holds this home folder and does not answer.',
      'End that process, then open the dock again.',
    );
  }

  #follow(connection: Connection): void {
    connection.onPush((push) => this.emit('push', push));
    void connection.closed.then(async () => {
      if (this.#isClosed) return;
      this.#current = null;
      // A failure has been announced as `broken`.
      await this.#connection().catch(() => {});
    });
  }
}
