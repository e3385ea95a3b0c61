import { Unlink } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Reason, reasonOf } from '../../shared/fault.ts';
import { dotted, reveal } from '../../shared/format.ts';
import { accountOf, cloudOnlyPrompt, minuteOf, tokensOf } from '../../shared/ledger.ts';
import type { Purpose, Turn } from '../../shared/usage.ts';
import { call } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Choice } from '../ui/choice.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Problem } from '../ui/problem.tsx';
import { lastName, Output } from '../ui/text.tsx';
import { compactCount } from './series.ts';

const PURPOSES = { operating: 'For a job', evaluation: 'Evaluation', setup: 'Set-up' };
const RECENT = 100;

interface Props {
  purpose: Purpose;
  onChange(): Promise<void>;
  onClose(): void;
}

/** Binds cloud turns by hand, or records them as a cloud-only run. */
export function BindDialog({ onChange, onClose, ...given }: Props): ReactNode {
  const [purpose, setPurpose] = useState(given.purpose);
  const [job, setJob] = useState('');
  const [chosen, setChosen] = useState<string[]>([]);
  const [refusal, setRefusal] = useState<Reason | null>(null);
  const jobs = useQuery('jobs', { limit: RECENT }).data?.jobs ?? [];
  const { data, problem, reload } = useQuery('turns', { limit: RECENT });
  const turns = data?.filter(({ automatic }) => !automatic);
  const isCloudOnly = purpose === 'cloud-only';
  const needsJob = isCloudOnly || purpose === 'operating';

  // The dock's own notice would be behind the dialog.
  const attempt = (change: Promise<unknown>, then: () => unknown): Promise<unknown> =>
    change.then(onChange).then(then, (error: unknown) => setRefusal(reasonOf(error)));
  const bind = (): unknown =>
    attempt(call('bindTurns', { turns: chosen, purpose, jobs: needsJob ? [job] : [] }), onClose);
  const toggle = (id: string): void =>
    setChosen(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
  const reason = refusal ?? problem;

  return (
    <Dialog title={isCloudOnly ? 'Record a cloud-only run' : 'Bind turns'} onClose={onClose}>
      <div className="stack">
        {!isCloudOnly && <Choice<Purpose> label="Purpose" options={PURPOSES} value={purpose} onChange={setPurpose} />}
        {needsJob && (
          <select className="field" aria-label="Job" value={job} onChange={({ target }) => setJob(target.value)}>
            <option value="">Choose a job</option>
            {jobs.map(({ id, objective }) => (
              <option key={id} value={id}>
                {id} {reveal(objective.slice(0, 60))}
              </option>
            ))}
          </select>
        )}
        {isCloudOnly && job && <Brief id={job} />}
        {turns?.length === 0 && (
          <p className="muted">No turn is left to bind. Let Understudy read your agent's logs first.</p>
        )}
        <ul className="turns" aria-label="Recent turns">
          {turns?.map((turn) => (
            <li key={turn.id} className="row">
              <TurnChoice turn={turn} checked={chosen.includes(turn.id)} onToggle={() => toggle(turn.id)} />
              {turn.purpose && (
                <Button
                  look="icon"
                  icon={Unlink}
                  label={`Unbind turn ${reveal(turn.id)}`}
                  onPress={() => attempt(call('unbindTurns', { turns: [turn.id] }), reload)}
                />
              )}
            </li>
          ))}
        </ul>
        {reason && <Problem reason={reason} />}
        <div className="row">
          <Button
            look="primary"
            label={isCloudOnly ? 'Record' : 'Bind'}
            disabled={chosen.length === 0 || (needsJob && !job)}
            onPress={bind}
          />
        </div>
      </div>
    </Dialog>
  );
}

function Brief({ id }: { id: string }): ReactNode {
  const { data } = useQuery('job', { id });
  return (
    data && (
      <>
        <p className="muted small">
          In a copy of the repository as the job found it, give your cloud agent this task and do not let it delegate.
          Then tick the turns that it took.
        </p>
        <Output text={cloudOnlyPrompt(data.contract)} />
      </>
    )
  );
}

function TurnChoice({ turn, checked, onToggle }: { turn: Turn; checked: boolean; onToggle(): void }): ReactNode {
  const { client, project, started_at, purpose, jobs } = turn;
  return (
    <label className="row grow">
      <input type="checkbox" className="fixed" checked={checked} disabled={purpose !== null} onChange={onToggle} />
      <span className="grow">
        <span className="truncate">{dotted(minuteOf(started_at), project && reveal(lastName(project)))}</span>
        <span className="truncate muted small">
          {dotted(client, `${compactCount(tokensOf(turn))} tokens`, purpose && [accountOf(turn), ...jobs].join(' '))}
        </span>
      </span>
    </label>
  );
}
