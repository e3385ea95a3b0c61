import './jobs.css';
import { CirclePause, GitBranch, Inbox, Search, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration, formatTokens, plural } from '../../shared/format.ts';
import type { Filter, Row } from '../../shared/listing.ts';
import { BatchRow } from '../batch/batch-row.tsx';
import { offerBranch } from '../batch/branch.ts';
import { ACTIONS } from '../keys/actions.ts';
import { finishFirstRun } from '../new-task/submit.ts';
import { ExampleButton } from '../setup/example-button.tsx';
import { SetupPage } from '../setup/setup-page.tsx';
import { call } from '../state/bridge.ts';
import { open, useDock } from '../state/dock.ts';
import { useQuery } from '../state/use-query.ts';
import { ActionButton, Button } from '../ui/button.tsx';
import { Choice } from '../ui/choice.tsx';
import { Problem } from '../ui/problem.tsx';
import { JobRow } from './job-row.tsx';
import { narrow, useListState, useNarrowing, WINDOW } from './list-state.ts';
import { RowList } from './row-list.tsx';

const FILTERS: Record<Filter, string> = {
  all: 'All',
  attention: 'Needs you',
  active: 'Active',
  done: 'Done',
  failed: 'Failed',
};

function idOf({ job, isBatch }: Row): string {
  return (isBatch && job.batch?.id) || job.id;
}

export function JobsPage(): ReactNode {
  const { filter, search } = useNarrowing();
  const offset = useListState((list) => list.offset);
  const firstRun = useDock((dock) => dock.shell?.firstRun);
  const paused = useDock((dock) => dock.status?.paused);
  const { data, asked, problem } = useQuery(
    'listing',
    { filter, search, offset, limit: WINDOW },
    (push) => push.type === 'job' || push.type === 'deleted' || (push.type === 'changed' && push.what === 'queue'),
  );
  const hasNoJobs = data?.total === 0 && asked.filter === 'all' && asked.search === '';

  // What keeps the list from being read has usually been announced already, when the status could not be.
  const isAnnounced = useDock((dock) => dock.notice?.message === problem?.message);
  const failure = problem && !isAnnounced && <Problem reason={problem} />;

  if (!data) return failure;
  return (
    <>
      {paused && (
        <p className="banner warn" role="status">
          <CirclePause className="tone-warn" /> Paused: no queued job will start.
        </p>
      )}
      {hasNoJobs ? (
        <Empty firstRun={firstRun} />
      ) : (
        <>
          {firstRun && <FirstRunBanner />}
          <Toolbar filter={filter} search={search} />
          {failure}
          {data.total === 0 ? (
            <p className="empty muted">
              {asked.filter === 'attention' && !asked.search ? 'Nothing needs you.' : 'No job matches.'}
            </p>
          ) : (
            <RowList
              key={`${asked.filter} ${asked.search}`}
              state={useListState}
              rows={data.rows}
              offset={asked.offset ?? 0}
              total={data.total}
              idOf={idOf}
            >
              {(row, place) =>
                row.isBatch ? (
                  <BatchRow key={place.id} row={row} {...place} />
                ) : (
                  <JobRow key={place.id} job={row.job} {...place} />
                )
              }
            </RowList>
          )}
          <ToApply />
          <Tally total={data.jobs} />
        </>
      )}
    </>
  );
}

function Toolbar({ filter, search }: { filter: Filter; search: string }): ReactNode {
  return (
    <search className="jobs-toolbar">
      <Search className="muted" />
      <input
        type="search"
        className="field"
        placeholder={ACTIONS.search.label}
        aria-label={ACTIONS.search.label}
        aria-keyshortcuts={ACTIONS.search.key}
        spellCheck={false}
        value={search}
        onChange={(event) => narrow({ search: event.target.value })}
      />
      <Choice label="Show" options={FILTERS} value={filter} onChange={(next) => narrow({ filter: next })} />
    </search>
  );
}

function Empty({ firstRun }: { firstRun?: boolean }): ReactNode {
  if (firstRun) return <SetupPage />;
  return (
    <div className="empty">
      <Inbox className="muted" />
      <h2>No jobs yet</h2>
      <p className="muted">Hand a small coding task to a local model, and its proved diff will wait for you here.</p>
      <div className="row">
        <ExampleButton look="plain" />
        <Button look="primary" label="Write a task" onPress={() => open({ view: 'new-task' })} />
      </div>
    </div>
  );
}

function FirstRunBanner(): ReactNode {
  return (
    <div className="banner">
      <span className="grow">New here?</span>
      <Button look="quiet" label="See what was found" onPress={() => open({ view: 'setup' })} />
      <Button look="icon" icon={X} label="Skip the welcome" onPress={finishFirstRun} />
    </div>
  );
}

async function branchAccepted(): Promise<void> {
  const { rows } = await call('listing', { filter: 'attention' });
  offerBranch(rows.map(({ job }) => job));
}

function ToApply(): ReactNode {
  const count = useDock((dock) => dock.status?.to_apply);
  if (!count) return null;
  return (
    <div className="to-apply row muted">
      <span className="grow truncate">{plural(count, 'accepted job')} not applied</span>
      <ActionButton action="branch" look="quiet" icon={GitBranch} onPress={branchAccepted} />
    </div>
  );
}

function Tally({ total }: { total: number }): ReactNode {
  const today = useDock((dock) => dock.status?.today);
  const running = useDock((dock) => dock.status?.running.length);
  return (
    <p className="tally row muted">
      <span className="grow truncate">
        {running ? `${running} running of ` : ''}
        {plural(total, 'job')}
      </span>
      {today && `Today: ${formatTokens(today)} · ${formatDuration(today.inference_ms)}`}
    </p>
  );
}
