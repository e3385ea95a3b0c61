import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Results } from '../../shared/api.ts';
import type { Chore } from '../../shared/batches.ts';
import { plural, reveal } from '../../shared/format.ts';
import { call } from '../state/bridge.ts';
import { useDock } from '../state/dock.ts';
import { Button } from '../ui/button.tsx';
import { Prose } from '../ui/text.tsx';
import { settleRepo, useDraft } from './draft.ts';
import { submitTasks } from './submit.ts';

interface Look {
  /** The repository that was looked at. */
  root: string | null;
  /** Null while the checks run. */
  found: Results['chores'] | null;
  /** The ids that are not ticked. */
  leftOut: string[];
}

const NO_LOOK: Look = { root: null, found: null, leftOut: [] };
const KINDS: Record<Chore['kind'], string> = { test: 'Test', lint: 'Lint', types: 'Types' };

/** The checks may take minutes, so what they find outlives the page. */
const useLook = create(() => NO_LOOK);

/** Runs the checks of the chosen repository. It queues nothing. */
export async function lookForChores(): Promise<void> {
  await settleRepo();
  const { root } = useDraft.getState();
  const last = useLook.getState();
  if (!root || (last.root === root && !last.found)) return;
  useLook.setState({ ...NO_LOOK, root });
  let look = NO_LOOK;
  try {
    look = { ...NO_LOOK, root, found: await call('chores', { repo: root }) };
  } finally {
    if (useLook.getState().root === root) useLook.setState(look);
  }
}

/** The look at the repository that is in the form now. */
function useOwnLook(): Look {
  const repo = useDraft((draft) => draft.repo);
  const look = useLook();
  return look.root === repo ? look : NO_LOOK;
}

export function ChoreList(): ReactNode {
  const { root, found, leftOut } = useOwnLook();
  const step = useDock((dock) => dock.progress.chores?.message);
  if (!found) {
    return (
      <p className="muted" role="status">
        {root
          ? reveal(step ?? 'Running the checks…')
          : 'Failing tests and lint or type errors are work that a check can prove. Looking for them runs the checks in a sandbox, and asks no model.'}
      </p>
    );
  }
  const tick = (id: string, isOn: boolean): void =>
    useLook.setState({ leftOut: isOn ? leftOut.filter((other) => other !== id) : [...leftOut, id] });
  return (
    <fieldset className="chores">
      <legend>
        {found.chores.length > 0 ? `${plural(found.chores.length, 'chore')} waiting` : 'No chore is waiting'}
      </legend>
      {found.chores.map(({ id, kind, title, detail }) => (
        <label key={id} className="chore" title={reveal([title, ...detail].join('\n'))}>
          <input type="checkbox" checked={!leftOut.includes(id)} onChange={({ target }) => tick(id, target.checked)} />
          <span className="truncate">{reveal(title)}</span>
          <span className="badge">{KINDS[kind]}</span>
          <span className="detail muted small truncate">{reveal(detail[0] ?? '')}</span>
        </label>
      ))}
      {found.notes.map((note) => (
        <p key={note} className="muted small">
          <Prose text={note} />
        </p>
      ))}
    </fieldset>
  );
}

export function ChoreActions({ onLook }: { onLook(): unknown }): ReactNode {
  const { root, found, leftOut } = useOwnLook();
  const model = useDraft((draft) => draft.model);
  if (!found) return <Button look="primary" label="Look for chores" disabled={root !== null} onPress={onLook} />;
  const tasks = found.chores.filter(({ id }) => !leftOut.includes(id)).map(({ task }) => task);
  function forget(): void {
    useLook.setState(NO_LOOK);
    useDraft.setState({ model: undefined });
  }
  return (
    <>
      <Button look="icon" icon={RotateCw} label="Look again" onPress={onLook} />
      <Button
        decisive
        look="primary"
        label={`Queue ${plural(tasks.length, 'chore')}`}
        disabled={tasks.length === 0}
        onPress={() => submitTasks({ repo: found.repo, title: found.title, tasks }, model, forget)}
      />
    </>
  );
}
