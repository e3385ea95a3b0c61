import './new-task.css';
import { FolderOpen } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { ModelSelect } from '../models/model-select.tsx';
import { dismissNotice, perform } from '../state/dock.ts';
import { Button } from '../ui/button.tsx';
import { Choice } from '../ui/choice.tsx';
import { ForecastLine } from '../usage/forecast-line.tsx';
import { chooseRepo, useDraft } from './draft.ts';
import { ExecutorSelect } from './executor-select.tsx';
import { submitTask } from './submit.ts';

const LANES = { implementation: 'Change the code', advisory: 'Ask about it' };

async function pickRepo(): Promise<void> {
  const dir = await window.understudy.pickFolder();
  if (dir === null) return;
  dismissNotice();
  await chooseRepo(dir);
}

export function NewTaskPage(): ReactNode {
  const { repo, objective, check, suggestion, model, lane, updateTests = false } = useDraft();
  const form = useRef<HTMLFormElement>(null);
  const submitButton = useRef<HTMLButtonElement>(null);
  const repoWasTyped = useRef(false);
  const isQuestion = lane === 'advisory';
  useEffect(() => form.current?.querySelector<HTMLElement>(':invalid')?.focus(), []);

  async function settleRepo(): Promise<void> {
    if (!repoWasTyped.current || !repo.trim()) return;
    repoWasTyped.current = false;
    dismissNotice();
    await chooseRepo(repo.trim());
  }

  async function submit(): Promise<void> {
    await settleRepo();
    if (!form.current?.reportValidity()) return;
    const draft = useDraft.getState();
    // A check that a task names must pass whole. The repository's own may have failures that are not the task's.
    const isNamed = draft.check.trim() !== '' && draft.check !== draft.suggestion;
    const change = {
      executor: draft.executor,
      update_tests: draft.updateTests || undefined,
      ...(isNamed && { checks: [draft.check] }),
    };
    const task = { objective, lane, ...(!isQuestion && change) };
    await submitTask(draft.repo, task, model, () =>
      useDraft.setState({ objective: '', model: undefined, executor: undefined, updateTests: false }),
    );
  }

  function submitOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (!event.repeat) submitButton.current?.click();
  }

  return (
    <>
      <form ref={form} className="scroller page new-task" aria-label="New task">
        <Choice
          label="Kind of task"
          options={LANES}
          value={lane}
          onChange={(next) => useDraft.setState({ lane: next })}
        />
        <div>
          <label htmlFor="repo">Repository</label>
          <div className="row">
            <input
              id="repo"
              className="field"
              placeholder="Choose a folder, or drop one here"
              required
              spellCheck={false}
              value={repo}
              onChange={({ target }) => {
                repoWasTyped.current = true;
                useDraft.setState({ repo: target.value });
              }}
              onBlur={() => perform(settleRepo)}
              onKeyDown={submitOnEnter}
            />
            <Button icon={FolderOpen} label="Choose…" onPress={pickRepo} />
          </div>
        </div>
        <div>
          <label htmlFor="objective">{isQuestion ? 'Question' : 'Objective'}</label>
          <textarea
            id="objective"
            className="field"
            placeholder={isQuestion ? 'Where are timestamps parsed?' : 'What should be true afterwards?'}
            required
            value={objective}
            onChange={({ target }) => useDraft.setState({ objective: target.value })}
            onKeyDown={submitOnEnter}
          />
        </div>
        {!isQuestion && (
          <div>
            <label htmlFor="check">Check</label>
            <input
              id="check"
              className="field mono"
              placeholder="npm test"
              aria-describedby="check-hint"
              spellCheck={false}
              value={check}
              onChange={({ target }) => useDraft.setState({ check: target.value })}
              onKeyDown={submitOnEnter}
            />
            <p id="check-hint" className="muted small">
              {check === suggestion ? 'Suggested for this repository.' : 'The command that proves the change.'} It runs
              in a sandbox with no network.
            </p>
          </div>
        )}
        {!isQuestion && (
          <label className="row">
            <input
              type="checkbox"
              checked={updateTests}
              onChange={({ target }) => useDraft.setState({ updateTests: target.checked })}
            />
            Existing tests may change what they expect
          </label>
        )}
        <div>
          <span className="label">Model</span>
          <ModelSelect
            label="Model"
            unset="The usual model"
            value={model}
            onChange={(next) => useDraft.setState({ model: next })}
          />
        </div>
        {!isQuestion && <ExecutorSelect />}
        {!isQuestion && <ForecastLine model={model} repo={repo} />}
      </form>
      <div className="footer">
        <p className="grow muted small">Your files stay as they are until you accept.</p>
        <Button ref={submitButton} look="primary" label="Submit" onPress={submit} />
      </div>
    </>
  );
}
