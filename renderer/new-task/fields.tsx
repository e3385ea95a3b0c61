import { FolderOpen, Plus, X } from 'lucide-react';
import { type ChangeEvent, type KeyboardEventHandler, type ReactNode, useId } from 'react';
import { flushSync } from 'react-dom';
import { objectivesIn } from '../../shared/batches.ts';
import { FIELDS } from '../../shared/dock-words.ts';
import { dismissNotice, perform } from '../state/dock.ts';
import { Button } from '../ui/button.tsx';
import { Choice } from '../ui/choice.tsx';
import { chooseRepo, settleRepo, typeChecks, useDraft } from './draft.ts';
import { areOwn, linesOf, looksLikeList } from './task-form.ts';

interface Submitting {
  onKeyDown: KeyboardEventHandler;
}

async function pickRepo(): Promise<void> {
  const dir = await window.understudy.pickFolder();
  if (dir === null) return;
  dismissNotice();
  await chooseRepo(dir);
}

export function RepoField({ onKeyDown }: Submitting): ReactNode {
  const repo = useDraft((draft) => draft.repo);
  return (
    <div className="labelled">
      <label htmlFor="repo">{FIELDS.repo}</label>
      <div className="row">
        <input
          id="repo"
          className="field"
          placeholder="Choose a folder, or drop one here"
          required
          spellCheck={false}
          value={repo}
          onChange={({ target }) => {
            dismissNotice();
            useDraft.setState({ repo: target.value });
          }}
          onBlur={() => perform(settleRepo)}
          onKeyDown={onKeyDown}
        />
        <Button icon={FolderOpen} label="Choose…" onPress={pickRepo} />
      </div>
    </div>
  );
}

/** Whether several lines are a list is guessed once, as they arrive. A line break that is typed makes no list. */
function typeObjective({ target: { value } }: ChangeEvent<HTMLTextAreaElement>): void {
  useDraft.setState(({ objective, isList }) => ({
    objective: value,
    isList: linesOf(objective).length > 1 ? isList : value.length > objective.length + 1 && looksLikeList(value),
  }));
}

export function ObjectiveField({ onKeyDown }: Submitting): ReactNode {
  const { objective, isList, lane } = useDraft();
  const isQuestion = lane === 'advisory';
  const [noun, lines] = [isQuestion ? 'question' : 'task', objectivesIn(objective).length];
  return (
    <div className="labelled">
      <label htmlFor="objective">{isQuestion ? 'Question' : 'Objective'}</label>
      <textarea
        id="objective"
        className="field"
        placeholder={
          isQuestion
            ? 'Where are timestamps parsed?'
            : 'What should be true afterwards? Or paste a list, one task a line.'
        }
        required
        value={objective}
        onChange={typeObjective}
        onKeyDown={onKeyDown}
      />
      {lines > 1 && (
        <Choice
          label="These lines are"
          options={{ one: `One ${noun}`, list: `${lines} ${noun}s, one a line` }}
          value={isList ? 'list' : 'one'}
          onChange={(next) => useDraft.setState({ isList: next === 'list' })}
        />
      )}
    </div>
  );
}

export function CheckFields({ onKeyDown }: Submitting): ReactNode {
  const { checks: given, suggested } = useDraft();
  const checks = given.length > 0 ? given : [''];
  const isSuggested = suggested.length > 0 && !areOwn(checks, suggested);
  const focus = (index: number): void => document.getElementById(`check-${index}`)?.focus();
  function change(next: string[], focused: number): void {
    flushSync(() => typeChecks(next));
    focus(focused);
  }
  return (
    <div className="labelled">
      <label htmlFor="check-0">{FIELDS.check}</label>
      {checks.map((check, index) => (
        <div key={index} className="row">
          <input
            id={`check-${index}`}
            className="field mono"
            placeholder={index === 0 ? (suggested[0] ?? 'npm test') : 'npm run lint'}
            aria-label={index === 0 ? undefined : `${FIELDS.check} ${index + 1}`}
            aria-describedby="check-hint"
            spellCheck={false}
            value={check}
            onChange={({ target }) => typeChecks(checks.with(index, target.value))}
            onKeyDown={onKeyDown}
          />
          {index === 0 ? (
            <Button
              look="icon"
              icon={Plus}
              label="Add a check"
              onPress={() => change([...checks, ''], checks.length)}
            />
          ) : (
            <Button
              look="icon"
              icon={X}
              label={`Remove check ${index + 1}`}
              onPress={() => change(checks.toSpliced(index, 1), index - 1)}
            />
          )}
        </div>
      ))}
      <p id="check-hint" className="muted small">
        {isSuggested ? 'Suggested for this repository.' : 'What proves the change.'} Checks run in a sandbox with no
        network.
      </p>
    </div>
  );
}

/** A list, one item a line. */
export function LinesField(props: { name: 'write' | 'context' | 'targets'; label: string; hint: string }): ReactNode {
  const id = useId();
  const value = useDraft((draft) => draft[props.name]);
  return (
    <div className="labelled">
      <label htmlFor={id}>{props.label}</label>
      <textarea
        id={id}
        className="field mono"
        placeholder={props.hint}
        spellCheck={false}
        value={value}
        onChange={({ target }) => useDraft.setState({ [props.name]: target.value })}
      />
    </div>
  );
}

interface SelectProps {
  name: 'kind' | 'executor';
  /** What it means to choose none. */
  unset: string;
  options: Record<string, string>;
}

export function SelectField({ name, unset, options }: SelectProps): ReactNode {
  const value = useDraft((draft) => draft[name]);
  return (
    <div className="labelled">
      <label htmlFor={name}>{FIELDS[name]}</label>
      <select
        id={name}
        className="field"
        value={value ?? ''}
        onChange={({ target }) => useDraft.setState({ [name]: target.value || undefined })}
      >
        <option value="">{unset}</option>
        {Object.entries(options).map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </div>
  );
}
