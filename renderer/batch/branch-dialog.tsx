import './batch.css';
import type { ReactNode } from 'react';
import type { Branch } from '../../shared/delivery.ts';
import { plural, reveal } from '../../shared/format.ts';
import { QUESTIONS } from '../../shared/standing.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Problem } from '../ui/problem.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { Output } from '../ui/text.tsx';
import { idsOf, makeBranch, type Plan, useBranch } from './branch.ts';

export function BranchDialog(): ReactNode {
  const { plan, isOpen, made } = useBranch();
  if (!plan || !isOpen) return null;
  return (
    <Dialog
      key={made ? 'made' : 'plan'}
      title={made ? 'The branch is ready' : 'Make a branch'}
      onClose={() => useBranch.setState({ isOpen: false })}
    >
      {made ? <PullRequest branch={made} /> : <Planning plan={plan} />}
    </Dialog>
  );
}

function Planning({ plan }: { plan: Plan }): ReactNode {
  const { isMaking, problem } = useBranch();
  const { jobs, repo, chosen, name } = plan;
  const change = (part: Partial<Plan>): void => useBranch.setState({ plan: { ...plan, ...part } });
  const repos = [...new Set(jobs.map((job) => job.repo))];
  const count = idsOf(plan).length;
  const isReady = count > 0 && name.trim() !== '' && !isMaking;
  return (
    <div className="branch">
      <label>
        Name
        <input
          className="field mono"
          spellCheck={false}
          readOnly={isMaking}
          value={name}
          onChange={({ target }) => change({ name: target.value })}
          onKeyDown={({ key, nativeEvent }) =>
            key === 'Enter' && !nativeEvent.isComposing && isReady && makeBranch(plan)
          }
        />
      </label>
      {repos.length > 1 && (
        <label>
          Repository
          <select className="field" value={repo} onChange={({ target }) => change({ repo: target.value })}>
            {repos.map((each) => (
              <option key={each} value={each}>
                {reveal(each)}
              </option>
            ))}
          </select>
        </label>
      )}
      <fieldset disabled={isMaking}>
        <legend>One commit each</legend>
        {jobs
          .filter((job) => job.repo === repo)
          .map(({ id, objective }) => (
            <label key={id} className="row">
              <input
                type="checkbox"
                className="fixed"
                checked={chosen.includes(id)}
                onChange={({ target }) =>
                  change({ chosen: target.checked ? [...chosen, id] : chosen.filter((other) => other !== id) })
                }
              />
              <span className="truncate grow">{reveal(objective.slice(0, 400))}</span>
              <code className="muted fixed">{id}</code>
            </label>
          ))}
      </fieldset>
      {problem && <Problem reason={problem} />}
      <div className="row">
        <p className="grow muted small" role="status">
          {isMaking ? 'Checking the branch…' : 'Your files stay as they are, and nothing is pushed.'}
        </p>
        {problem && QUESTIONS[problem.code] && (
          <Button decisive label="Go ahead anyway" onPress={() => makeBranch(plan, true)} />
        )}
        <Button
          decisive
          look="primary"
          label={`Make ${plural(count, 'commit')}`}
          disabled={!isReady}
          onPress={() => makeBranch(plan)}
        />
      </div>
    </div>
  );
}

function PullRequest({ branch: { name, base, jobs, pull_request } }: { branch: Branch }): ReactNode {
  const commits = jobs.filter(({ branched }) => branched?.subject).length;
  return (
    <div className="branch">
      <p>
        <code>{reveal(name)}</code> has {plural(commits, 'commit')} on top of <code>{base.slice(0, 7)}</code>. Push it
        when you like; here is the text for its pull request.
      </p>
      <div className="row">
        <p className="strong grow">{reveal(pull_request.title)}</p>
        <CopyButton label="Copy the title" text={pull_request.title} />
      </div>
      <div className="row pull-request">
        <Scroller label="Pull request" className="">
          <Output text={pull_request.body} />
        </Scroller>
        <CopyButton label="Copy the text" text={pull_request.body} />
      </div>
    </div>
  );
}
