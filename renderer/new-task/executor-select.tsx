import type { ReactNode } from 'react';
import { EXECUTOR_TITLES, type Executor } from '../../shared/executors.ts';
import { useDraft } from './draft.ts';

/** What drives the model in the task being written. */
export function ExecutorSelect(): ReactNode {
  const executor = useDraft((draft) => draft.executor);
  return (
    <div>
      <label htmlFor="executor">Executor</label>
      <select
        id="executor"
        className="field"
        value={executor ?? ''}
        onChange={({ target }) => useDraft.setState({ executor: (target.value || undefined) as Executor | undefined })}
      >
        <option value="">The profile's own</option>
        {Object.entries(EXECUTOR_TITLES).map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
    </div>
  );
}
