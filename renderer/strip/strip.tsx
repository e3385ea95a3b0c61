import './strip.css';
import { ChevronDown, CircleAlert, CircleDashed, CirclePause, Clock, Eye, Square, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/api.ts';
import { inDock } from '../../shared/dock-words.ts';
import { dotted, formatCount, plural, reveal } from '../../shared/format.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { needsOf, needsText, standingOf } from '../../shared/standing.ts';
import { Elapsed, Speed } from '../jobs/figures.tsx';
import { narrow, WINDOW } from '../jobs/list-state.ts';
import { StandingIcon } from '../jobs/standing-icon.tsx';
import { call } from '../state/bridge.ts';
import { open, resize, useDock } from '../state/dock.ts';
import { useQuery } from '../state/use-query.ts';
import { ActionButton, Button } from '../ui/button.tsx';

/** The collapsed dock. */
export function Strip(): ReactNode {
  const status = useDock((dock) => dock.status);
  const notice = useDock((dock) => dock.notice);
  const running = status?.running[0];
  return (
    <main className="strip">
      <h1 className="unseen">Understudy</h1>
      {running ? (
        <Running job={running} />
      ) : notice ? (
        <Lines icon={<CircleAlert className="tone-bad" />} title={notice.message} detail={notice.remedy} />
      ) : (
        <Resting status={status} />
      )}
      {status && <NeedsYou status={status} />}
      {running && (
        <ActionButton action="cancel" look="icon" icon={Square} onPress={() => call('cancel', { id: running.id })} />
      )}
      <ActionButton action="expand" look="icon" icon={ChevronDown} onPress={() => resize('panel')} />
    </main>
  );
}

function Lines(props: { icon: ReactNode; title: string; detail: string; children?: ReactNode }): ReactNode {
  return (
    <>
      {props.icon}
      <div className="strip-text grow">
        <p className="truncate strong">{reveal(props.title)}</p>
        <p className="row muted">
          <span className="truncate grow">{reveal(inDock(props.detail))}</span>
          {props.children}
        </p>
      </div>
    </>
  );
}

function Running({ job }: { job: Receipt }): ReactNode {
  return (
    <Lines icon={<StandingIcon job={job} />} title={job.objective} detail={standingOf(job).word}>
      <Speed id={job.id} />
      <Elapsed job={job} />
    </Lines>
  );
}

function Resting({ status }: { status: Status | null }): ReactNode {
  if (status?.paused) {
    const detail = `${plural(status.queued, 'job')} queued`;
    return <Lines icon={<CirclePause className="tone-warn" />} title="Paused" detail={detail} />;
  }
  if (status?.queued) return <Waiting count={status.queued} />;
  if (status?.latest) {
    const { latest: job } = status;
    const { word, detail } = standingOf(job);
    return <Lines icon={<StandingIcon job={job} />} title={job.objective} detail={dotted(word, detail)} />;
  }
  return <Lines icon={<CircleDashed className="muted" />} title="Understudy" detail={status ? 'Idle' : 'Starting'} />;
}

/** Nothing runs although jobs are queued, so something holds them. */
function Waiting({ count }: { count: number }): ReactNode {
  const job = useQuery('jobs', { filter: 'active', limit: 1 }, (push) => push.type === 'job').data?.jobs[0];
  const detail = job?.step ?? `${plural(count, 'job')} queued`;
  return <Lines icon={<Clock className="tone-warn" />} title={job?.objective ?? 'Waiting'} detail={detail} />;
}

/** Opens what needs the user: the one job, the batch that holds them all, or the list of them. */
async function openNeeded(): Promise<void> {
  const { rows, total } = await call('listing', { filter: 'attention', limit: WINDOW });
  const first = rows[0]?.job;
  const batch = total <= WINDOW && rows.every(({ job }) => job.batch?.id === first?.batch?.id) && first?.batch;
  if (first && total === 1) open({ view: 'job', id: first.id });
  else if (batch) open({ view: 'batch', id: batch.id });
  else {
    narrow({ filter: 'attention', search: '' });
    open({ view: 'jobs' });
  }
}

function NeedsYou({ status }: { status: Status }): ReactNode {
  const needs = needsOf(status);
  const [text, hasConflict] = [needsText(needs), needs.conflicts > 0];
  if (!text) return null;
  const count = formatCount(needs.conflicts + needs.awaiting_review + needs.to_apply);
  // A button's name must hold what it shows.
  const label = text.startsWith(`${count} `) ? text : `${count} need you: ${text}`;
  return (
    <Button
      className={hasConflict ? 'button strip-count conflicted' : 'button strip-count'}
      icon={hasConflict ? TriangleAlert : Eye}
      label={label}
      title={label}
      onPress={openNeeded}
    >
      {count}
    </Button>
  );
}
