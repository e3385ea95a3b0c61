import type { Reason } from '../../shared/fault.ts';
import { formatCount } from '../../shared/format.ts';
import type { Profile } from '../../shared/models.ts';
import { clip } from './excerpt.ts';

const STRONGER = 'Try a stronger model, or a smaller task.';

function byModel(code: string, message: string, remedy = STRONGER): Reason {
  return { code, blame: 'model', message, remedy };
}

function firstLine(text: string): string {
  return clip(text.trim().split('\n')[0] ?? '', 300);
}

/** Why the loop itself ends an attempt that has no result. */
export const endings = {
  gaveUp: (why: string) =>
    byModel(
      'gave-up',
      why.trim() ? `The model gave up: ${firstLine(why)}` : 'The model gave up.',
      'Add what it lacks to the task, or try a stronger model.',
    ),
  stuck: () => byModel('stuck', 'The model kept repeating itself.'),
  noProgress: () => byModel('no-progress', 'The model went on without coming any nearer to passing the checks.'),
  noChange: () => byModel('no-change', 'The model changed nothing.'),
  barred: (why: string) =>
    byModel(
      'no-change',
      `The model changed nothing, after an edit was refused: ${firstLine(why)}`,
      'If that file should change, name its exact path with --write.',
    ),
  stillFailing: () => byModel('checks-failed', 'The model stopped while the checks still fail.'),
  unfinished: () => byModel('unfinished', 'The checks pass, but the model never said that it was finished.'),
  refused: (last: string) =>
    byModel('recoveries-spent', `Too many replies in a row were refused. The last: ${firstLine(last)}`),
  toolCallsSpent: (limit: number) =>
    byModel(
      'tool-calls-spent',
      `The model needed more than ${formatCount(limit)} tool calls.`,
      'Raise limits.tool_calls, or split the task.',
    ),
  cutOff: ({ max_output }: Profile) =>
    byModel(
      'cut-off',
      `The model's reply was cut off at ${formatCount(max_output)} tokens.`,
      "Raise the profile's max_output, or ask for less.",
    ),
  onlyThought: ({ max_output }: Profile) =>
    byModel(
      'thinking-spent',
      `The model spent all ${formatCount(max_output)} tokens of its reply on thinking.`,
      "Raise the profile's max_output, or use a model that thinks less.",
    ),
  noAnswer: () => byModel('no-answer', 'The model gave no answer.'),
} satisfies Record<string, (...facts: never[]) => Reason>;
