import { Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { progressText } from '../../shared/batches.ts';
import { dotted } from '../../shared/format.ts';
import { needsUser, type Row, type Stage } from '../../shared/listing.ts';
import { needsText, type Tone } from '../../shared/standing.ts';
import { type Place, RowFrame } from '../jobs/row-frame.tsx';
import { formatMoment } from '../jobs/wording.ts';
import { useDock } from '../state/dock.ts';
import { useQuery } from '../state/use-query.ts';
import { lastName } from '../ui/text.tsx';
import { isNewsOf, UnderWay } from './under-way.tsx';

/** Never green, since a batch may hold work that is unproved. */
const TONES: Partial<Record<Stage, Tone>> = { conflict: 'warn', review: 'accent', running: 'accent', failed: 'bad' };

export function BatchRow({ row: { job, stage }, ...place }: Place & { row: Row }): ReactNode {
  const { id } = place;
  const { data, reload } = useQuery('batchSummary', { id }, isNewsOf(id));
  const running = useDock((dock) => dock.status?.running.find(({ batch }) => batch?.id === id)?.id);
  const isHeld = useDock((dock) => dock.status?.paused) && data !== null && data.progress.ended < data.progress.total;
  const progress = data && progressText(isHeld ? { ...data.progress, ms_left: null } : data.progress);
  return (
    <RowFrame
      {...place}
      opens="batch"
      needsUser={needsUser(stage)}
      icon={<Layers className={`tone-${TONES[stage] ?? 'quiet'}`} role="img" aria-label="Batch" />}
      title={job.batch?.title ?? ''}
      figure={formatMoment(job.created_at, Date.now())}
      line={dotted(isHeld && 'Paused', progress, data && needsText(data), lastName(job.repo))}
      cancels={running}
    >
      {data && <UnderWay progress={data.progress} onTick={reload} />}
    </RowFrame>
  );
}
