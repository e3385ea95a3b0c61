import './batch.css';
import { type ReactNode, useMemo } from 'react';
import { type Batch, currentJobs, progressText } from '../../shared/batches.ts';
import { dotted, oneLine, reveal } from '../../shared/format.ts';
import { needsUser, stageOf } from '../../shared/listing.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { JobRow } from '../jobs/job-row.tsx';
import { type ListState, newListState } from '../jobs/list-state.ts';
import { RowList } from '../jobs/row-list.tsx';
import { useDock } from '../state/dock.ts';
import { useQuery } from '../state/use-query.ts';
import { Problem } from '../ui/problem.tsx';
import { lastName } from '../ui/text.tsx';
import { BatchActions } from './batch-actions.tsx';
import { isSelectable, isSelected, select, useSelection } from './selection.ts';
import { isNewsOf, UnderWay } from './under-way.tsx';

const positions = new Map<string, ListState>();

function positionIn(batch: string): ListState {
  const state = positions.get(batch) ?? newListState();
  positions.set(batch, state);
  return state;
}

/** Each task by its current job, in the order of submission, with any other try that still needs the user. */
function rowsOf({ jobs }: Batch): Receipt[] {
  const rows = new Set([...currentJobs(jobs), ...jobs.filter((job) => needsUser(stageOf(job)))]);
  return [...rows].sort((a, b) => (a.batch?.index ?? 0) - (b.batch?.index ?? 0));
}

export function BatchPage(): ReactNode {
  const id = useDock(({ route }) => (route.view === 'batch' ? route.id : ''));
  const { data, problem, reload } = useQuery('batch', { id }, isNewsOf(id));
  const jobs = useMemo(() => (data ? rowsOf(data) : []), [data]);
  if (problem) return <Problem reason={problem} />;
  if (!data) return null;
  return (
    <>
      <div className="batch-heading">
        <h2 className="truncate">{reveal(data.title)}</h2>
        <p className="muted small truncate" role="status">
          {reveal(dotted(progressText(data.progress), lastName(jobs[0]?.repo ?? '')))}
        </p>
        <UnderWay progress={data.progress} onTick={reload} />
      </div>
      <RowList state={positionIn(id)} rows={jobs} offset={0} total={jobs.length} idOf={(job) => job.id}>
        {(job, place) => <JobRow key={job.id} job={job} tick={<Tick job={job} />} {...place} />}
      </RowList>
      <BatchActions batch={data} jobs={jobs} />
    </>
  );
}

/** The keyboard reaches it through its row, with Space. */
function Tick({ job }: { job: Receipt }): ReactNode {
  const isOn = useSelection((selection) => isSelected(job, selection));
  if (!isSelectable(job)) return <span className="tick" />;
  return (
    <input
      type="checkbox"
      className="tick"
      aria-label={`Select: ${oneLine(job.objective)}`}
      tabIndex={-1}
      checked={isOn}
      onChange={({ target }) => select([job], target.checked)}
    />
  );
}
