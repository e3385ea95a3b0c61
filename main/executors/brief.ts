import { formatCommand } from '../../shared/format.ts';
import type { Attempt } from '../agent/attempt.ts';
import { type Brief, briefOf } from '../agent/instructions.ts';

/** What every agent gets in place of a shell, with their descriptions. */
export const OUR_TOOLS = {
  check: "Runs the task's checks on the files as they are now, and reports what fails.",
  delete_file: 'Deletes one file of the repository.',
};

export const RULES = {
  always:
    'There is no shell and no network. Never weaken a test or its configuration. After your last edit, call the check tool. Once it passes, end with a short summary of the change.',
  fix: 'Make the failing checks pass.',
  change: 'Add a test for the change.',
  refactor: 'Keep the behaviour as it is.',
  tests: 'Only add tests.',
  unstated: 'If behaviour changes, add a test for it. Docs and tidy-ups need none.',
  untested: 'Make the change, and keep the checks passing.',
  revision: 'Do what the reviewer asks.',
} satisfies Record<Brief | 'always', string>;

/** The task as an outside agent is told it. It finds the files by itself. */
export function briefFor(attempt: Attempt, work: string): string {
  const { task, head, judge } = attempt;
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
    `${RULES[briefOf(attempt)]} ${RULES.always}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
