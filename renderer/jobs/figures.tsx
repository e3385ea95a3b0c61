import type { ReactNode } from 'react';
import type { Receipt } from '../../shared/receipt.ts';
import { useDock } from '../state/dock.ts';
import { useNow } from '../state/use-interval.ts';
import { formatStopwatch } from './wording.ts';

export function Elapsed({ job }: { job: Receipt }): ReactNode {
  const now = useNow(1000);
  return (
    <span className="fixed" role="timer" aria-label="Elapsed time">
      {formatStopwatch(now - (job.started_at ?? now))}
    </span>
  );
}

/** Shown while a reply streams. */
export function Speed({ id }: { id: string }): ReactNode {
  const speed = useDock((dock) => dock.streams[id]?.tokens_per_second);
  return speed !== undefined && <span className="fixed">{speed?.toFixed(speed < 10 ? 1 : 0) ?? '–'} tok/s</span>;
}
