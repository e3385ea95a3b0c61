import { EventEmitter } from 'node:events';
import type { Status } from '../../shared/api.ts';
import { coalesce } from '../../shared/coalesce.ts';
import { type Reason, reasonOf } from '../../shared/fault.ts';
import type { Link } from './link.ts';

/** The controller's status, read again when a push says that it may have changed. Nothing is polled. */
export class Activity extends EventEmitter<{ change: [] }> {
  status: Status | null = null;
  trouble: Reason | null = null;
  readonly refresh: () => Promise<void>;

  constructor(link: Link) {
    super();
    this.refresh = coalesce(() =>
      link.call('status', {}).then(
        (status) => this.#set(status, null),
        (error) => this.#set(null, reasonOf(error)),
      ),
    );
    link.on('broken', (reason) => this.#set(null, reason));
    link.on('push', ({ type }) => {
      if (['job', 'deleted', 'changed', 'reconnected'].includes(type)) void this.refresh();
    });
  }

  #set(status: Status | null, trouble: Reason | null): void {
    this.status = status;
    this.trouble = trouble;
    this.emit('change');
  }
}
