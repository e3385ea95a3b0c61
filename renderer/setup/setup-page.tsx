import './setup.css';
import { CircleAlert, CircleCheck, Info, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '../../shared/machine.ts';
import { finishFirstRun } from '../new-task/submit.ts';
import { useDock } from '../state/dock.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Problem } from '../ui/problem.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { Prose } from '../ui/text.tsx';
import { ExampleButton } from './example-button.tsx';

const TOPICS: Record<Finding['topic'], string> = {
  config: 'Configuration',
  store: 'Store',
  git: 'Git',
  model: 'Model',
  sandbox: 'Sandbox',
  executor: 'Executor',
  gpu: 'GPU',
  repository: 'Repository',
};

const MARKS = {
  ok: <CircleCheck className="tone-good" role="img" aria-label="Found" />,
  note: <Info className="tone-quiet" role="img" aria-label="Worth knowing" />,
  missing: <CircleAlert className="tone-bad" role="img" aria-label="Missing" />,
};

/** What was found on this machine and what is missing. On the first run it is also the welcome. */
export function SetupPage(): ReactNode {
  const firstRun = useDock((dock) => dock.shell?.firstRun);
  const { data: findings, problem, reload } = useQuery('doctor', {});
  return (
    <>
      <Scroller label="What was found">
        {firstRun && (
          <div className="welcome">
            <h2>Welcome to Understudy</h2>
            <p className="muted">
              A model on this machine does the work, a sandbox proves it, and you decide. The example is a small
              repository with a real bug.
            </p>
          </div>
        )}
        {problem && <Problem reason={problem} />}
        <div aria-live="polite">
          {!findings && !problem && <p className="muted">Looking for a model, a sandbox and a GPU…</p>}
          {findings?.map(({ topic, state, message, remedy }) => (
            <div key={topic + message} className="finding">
              {MARKS[state]}
              <p className="finding-topic">{TOPICS[topic]}</p>
              <p className="muted small">
                <Prose text={message} />
              </p>
              {remedy && (
                <p className="small">
                  <Prose text={remedy} />
                </p>
              )}
            </div>
          ))}
        </div>
      </Scroller>
      <div className="footer">
        <Button look="icon" icon={RotateCw} label="Check again" onPress={reload} />
        <span className="grow" />
        {firstRun && <Button label="Skip" onPress={finishFirstRun} />}
        <ExampleButton look="primary" />
      </div>
    </>
  );
}
