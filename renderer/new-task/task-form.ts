// The fields of New task, to and from a task. Pure.
import { objectivesIn } from '../../shared/batches.ts';
import type { Contract } from '../../shared/contract.ts';
import type { Executor } from '../../shared/executors.ts';
import { formatCommand } from '../../shared/format.ts';
import type { FrozenTask, Kind, Task } from '../../shared/task.ts';

/** What belongs to one repository, and means nothing in another. Lists are text, one item a line. */
export interface RepoFields {
  checks: string[];
  write: string;
  context: string;
  targets: string;
  /** What the form has no field for, from the job that is being edited. */
  kept: Partial<FrozenTask> | null;
}

export interface Fields extends RepoFields {
  lane: Task['lane'];
  objective: string;
  /** Each line of `objective` is a task. */
  isList: boolean;
  kind: Kind | undefined;
  updateTests: boolean;
  model: string | undefined;
  executor: Executor | undefined;
}

export const NO_REPO_FIELDS: RepoFields = { checks: [], write: '', context: '', targets: '', kept: null };

export const BLANK: Fields = {
  ...NO_REPO_FIELDS,
  lane: 'implementation',
  objective: '',
  isList: false,
  kind: undefined,
  updateTests: false,
  model: undefined,
  executor: undefined,
};

function filled(items: string[]): string[] {
  return items.map((item) => item.trim()).filter(Boolean);
}

export function linesOf(text: string): string[] {
  return filled(text.split('\n'));
}

/** A guess for pasted text. Prose, code and output have paragraphs, indentation, or lines that run on. */
export function looksLikeList(text: string): boolean {
  const items = linesOf(text);
  if (items.length < 2) return false;
  const lines = text.trim().split('\n');
  if (lines.some((line) => /^\s+\S/.test(line))) return false;
  const bullets = items.filter((item) => objectivesIn(item)[0] !== item).length;
  if (bullets > 0) return bullets === items.length;
  const isOpening = (item: string): boolean => /^\p{Lu}/u.test(item);
  const areAlike = items.every(isOpening) || !items.some(isOpening);
  return lines.length === items.length && areAlike && !items.some((item) => /[:,;{(]$/.test(item));
}

export function objectivesOf({ objective, isList }: Pick<Fields, 'objective' | 'isList'>): string[] {
  const listed = objectivesIn(objective);
  return isList && listed.length > 1 ? listed : [objective];
}

/** Checks that a task names must pass whole. The repository's own may have failures that are not the task's. */
export function areOwn(checks: string[], suggested: string[]): boolean {
  const named = filled(checks);
  return named.length > 0 && named.join('\n') !== suggested.join('\n');
}

/** The tasks to submit, but for their model. */
export function tasksOf(fields: Fields, suggested: string[]): object[] {
  const { lane, checks, kept } = fields;
  const change = {
    checks: areOwn(checks, suggested) ? filled(checks) : undefined,
    write: linesOf(fields.write),
    targets: linesOf(fields.targets),
    kind: fields.kind,
    update_tests: fields.updateTests || undefined,
    executor: fields.executor,
  };
  const terms = { ...kept, lane, context: linesOf(fields.context), ...(lane === 'implementation' && change) };
  const objectives = objectivesOf(fields);
  // No two tasks of a batch may share a name.
  return objectives.map((objective) => ({ ...terms, objective, ...(objectives.length > 1 && { name: undefined }) }));
}

export function fieldsOf({ task, borrowed_checks }: Contract, suggested: string[]): Fields {
  const { objective, lane, checks, write, context, targets, kind, update_tests, model, executor, ...kept } = task;
  return {
    objective,
    lane,
    kind,
    model,
    executor,
    kept,
    isList: false,
    updateTests: update_tests ?? false,
    checks: borrowed_checks ? suggested : checks.map(formatCommand),
    write: write.join('\n'),
    context: context.join('\n'),
    targets: targets.join('\n'),
  };
}

/** What an edited task carries along unseen, in words. */
export function keptParts({ files = {}, held_out, after = [], base, ladder = [] }: Partial<FrozenTask>): string[] {
  const paths = Object.keys(files);
  return [
    paths.length > 0 && `the tests that came with it (${paths.join(', ')})`,
    held_out && 'its held-out tests',
    after.length > 0 && `what it builds on (${after.join(', ')})`,
    base && `its base (${base})`,
    ladder.length > 0 && 'its ladder of models',
  ].filter((part) => typeof part === 'string');
}
