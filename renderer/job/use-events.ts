import { useEffect, useState } from 'react';
import type { LoggedEvent } from '../../shared/events.ts';
import type { Reason } from '../../shared/fault.ts';
import { hasEnded } from '../../shared/receipt.ts';
import { useQuery } from '../state/use-query.ts';

/** A job's log, with each new event added as it is pushed: a long job's is too large to read again for each. */
export function useEvents(id: string): { events: LoggedEvent[]; problem: Reason | null } {
  const [pushed, setPushed] = useState<LoggedEvent[]>([]);
  useEffect(
    () =>
      window.understudy.onPush((push) => {
        if (push.type === 'event' && push.id === id) setPushed((earlier) => [...earlier, push.event]);
      }),
    [id],
  );
  // A controller drops pushes for a client that has fallen far behind, so the end is read in full.
  const { data, problem } = useQuery(
    'log',
    { id },
    (push) => push.type === 'job' && push.receipt.id === id && hasEnded(push.receipt),
  );
  const last = data?.at(-1)?.seq ?? 0;
  return { events: data ? [...data, ...pushed.filter(({ seq }) => seq > last)] : [], problem };
}
