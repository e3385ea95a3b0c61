import type { Services } from '../job/services.ts';
import type { Turns } from '../platform/turns.ts';
import type { Queue } from './queue/queue.ts';

/** What the calls that act on jobs share. */
export interface Desk {
  services: Services;
  queue: Queue;
  /** Changes to a repository's files take turns, under its path. Nothing else waits for them. */
  writes: Turns;
  stopping: AbortSignal;
}
