import { formatCommand } from '../../shared/format.ts';
import type { Kind } from '../../shared/task.ts';
import type { Attempt } from '../agent/attempt.ts';

/** What every agent gets in place of a shell, with their descriptions. */
export const OUR_TOOLS = {
  check: "Runs the task's checks on the files as they are now, and reports what fails.",
  delete_file: 'Deletes one file of the repository.',
};

export const RULES = {
  always:
    'There is no shell and no network. Existing tests and their configuration are read-only. After your last edit, call the check tool. Once it passes, end with a short summary of the change.',
  fix: 'Make the failing checks pass.',
  change: 'Add a test for the change, in a new file.',
  refactor: 'Keep the behaviour as it is.',
  tests: 'Only add tests, in new files.',
} satisfies Record<Kind | 'always', string>;

/** The task as an outside agent is told it. It finds the files by itself. */
export function briefFor({ task, head, judge }: Attempt, work: string): string {
  const visible = (paths: Iterable<string>): string =>
    [...paths].filter((path) => !judge.scope.isHidden(path)).join(', ');
  const [changed, named] = [visible(head?.overlay.keys() ?? []), visible(task.context)];
  return [
    task.objective,
    `The repository is in ${work}. Its checks: ${task.checks.map(formatCommand).join('; ')}`,
    named && `Start from ${named}.`,
    task.write.length > 0 && `Change only ${task.write.join(', ')}.`,
    changed && `An earlier try already changed ${changed}.`,
    head?.report || judge.baselineReport,
    `${RULES[judge.kind]} ${RULES.always}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
