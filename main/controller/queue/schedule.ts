import type { Profile } from '../../../shared/models.ts';

/** How often a job lets later ones go first to save a reload, before its turn comes regardless. */
export const MOST_TIMES_PASSED_OVER = 8;

export interface Ticket {
  id: string;
  /** Jobs in one pool compete for the same hardware: this machine, or one remote server. */
  pool: string;
  model: string;
  slots: number;
  passedOver: number;
}

export function ticketFor(id: string, { remote, url, backend, model, context, slots }: Profile): Ticket {
  return {
    id,
    pool: (remote && url) || 'local',
    model: [backend, url, model, context].join(' '),
    slots,
    passedOver: 0,
  };
}

/** How many more requests the ticket's pool can take on its model. */
export function idleSlots(ticket: Ticket, running: Ticket[]): number {
  const others = running.filter(({ pool }) => pool === ticket.pool);
  if (others.some(({ model }) => model !== ticket.model)) return 0;
  return Math.max(0, Math.min(ticket.slots, ...others.map(({ slots }) => slots)) - others.length);
}

function nextInPool(ready: Ticket[], running: Ticket[], lastModel: string | undefined): Ticket | null {
  const [oldest] = ready;
  if (!oldest) return null;
  const resident = running[0]?.model ?? lastModel;
  const mayWait = oldest.passedOver < MOST_TIMES_PASSED_OVER;
  const next = (mayWait && ready.find(({ model }) => model === resident)) || oldest;
  return idleSlots(next, running) > 0 ? next : null;
}

/**
 * The job to start now, if any, from `ready` in order of arrival. A pool runs one model at a time, on as many slots
 * as its profile has, and keeps to the model that it has loaded for as long as that is fair.
 */
export function nextToStart(
  ready: Ticket[],
  running: Ticket[],
  lastModels: ReadonlyMap<string, string>,
): Ticket | null {
  for (const [pool, tickets] of Map.groupBy(ready, (ticket) => ticket.pool)) {
    const next = nextInPool(
      tickets,
      running.filter((ticket) => ticket.pool === pool),
      lastModels.get(pool),
    );
    if (next) return next;
  }
  return null;
}

/** The tickets that are left once `started` has gone, with those that it went ahead of marked. */
export function passOver(ready: Ticket[], started: Ticket): Ticket[] {
  for (const earlier of ready.slice(0, ready.indexOf(started))) if (earlier.pool === started.pool) earlier.passedOver++;
  return ready.filter((ticket) => ticket !== started);
}
