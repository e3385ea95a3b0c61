import type { ReactNode } from 'react';
import type { BatchProgress } from '../../shared/batches.ts';
import type { DockPush } from '../../shared/bridge.ts';
import { useDock } from '../state/dock.ts';
import { useInterval } from '../state/use-interval.ts';
import { Bar } from '../ui/bar.tsx';

/** The time left goes down between pushes too. */
const TICK_MS = 10_000;

export function isNewsOf(batch: string): (push: DockPush) => boolean {
  return (push) => push.type === 'deleted' || (push.type === 'job' && push.receipt.batch?.id === batch);
}

function Ticking({ onTick }: { onTick(): unknown }): ReactNode {
  useInterval(onTick, TICK_MS);
  return null;
}

/** A batch's bar, for as long as any of its jobs has yet to end. */
export function UnderWay({ progress, onTick }: { progress: BatchProgress; onTick(): unknown }): ReactNode {
  const isMoving = useDock((dock) => Boolean(dock.status?.running.length));
  if (progress.ended === progress.total) return null;
  return (
    <>
      <Bar role="progressbar" label="Tasks done" share={progress.ended / progress.total} />
      {isMoving && <Ticking onTick={onTick} />}
    </>
  );
}
