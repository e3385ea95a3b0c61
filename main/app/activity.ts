import { EventEmitter } from 'node:events';
import type { Status } from '../../shared/api.ts';
import { type Reason, reasonOf } from '../../shared/fault.ts';
import type { Link } from './link.ts';

/** The controller's status, read again when a push says that it may have changed. Nothing is polled. */
export class Activity extends EventEmitter<{ change: [] }> {
  status: Status | null = null;
  trouble: Reason | null = null;
  readonly #link: Link;
  #isReading = false;
  #isStale = false;

  constructor(link: Link) {
    super();
    this.#link = link;
    link.on('broken', (reason) => this.#set(null, reason));
    link.on('push', ({ type }) => {
      if (type === 'job' || type === 'changed' || type === 'reconnected') this.refresh();
    });
  }

  /** However many calls come during one reading, they share the next. */
  refresh(): void {
    this.#isStale = true;
    if (!this.#isReading) void this.#read();
  }

  async #read(): Promise<void> {
    this.#isReading = true;
    while (this.#isStale) {
      this.#isStale = false;
      await this.#link.call('status', {}).then(
        (status) => this.#set(status, null),
        (error) => this.#set(null, reasonOf(error)),
      );
    }
    this.#isReading = false;
  }

  #set(status: Status | null, trouble: Reason | null): void {
    this.status = status;
    this.trouble = trouble;
    this.emit('change');
  }
}
