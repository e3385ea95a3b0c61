// A command in the attempt's shell: what it printed, and its changes taken as edits.
import { posix } from 'node:path';
import { plural } from '../../../shared/format.ts';
import { Refusal } from '../action.ts';
import type { Ran, Shell } from '../attempt.ts';
import { clip, type Excerpt, linesOf, whole } from '../excerpt.ts';
import { cleanPath } from '../reply/path-text.ts';
import type { Workspace } from '../workspace.ts';
import { brokenFiles, brokenJson } from './damage.ts';
import type { Files } from './files.ts';
import { meantPath } from './paths.ts';
import type { Seen } from './seen.ts';

const MAX_NAMED = 6;

export interface Command extends Omit<Ran, 'changes'> {
  changed: string[];
  /** The changes that were not taken, each with the reason. */
  refused: Map<string, string>;
}

interface Setting {
  shell: Shell;
  workspace: Workspace;
  files: Files;
  seen: Seen;
  signal: AbortSignal;
}

/** Models begin by entering the folder where their training kept the repository. */
function fromRoot(workspace: Workspace, command: string): string {
  return command.replace(/^cd (\/[\w./-]*) *&&\s*/, (all, folder: string) => {
    const meant = meantPath(workspace, posix.join(folder, '/'));
    return meant === '' ? '' : meant.startsWith('/') ? all : `cd ${meant} && `;
  });
}

export async function runCommand(
  command: string,
  { shell, workspace, files, seen, signal }: Setting,
): Promise<Command> {
  const before = workspace.copy();
  const { status, output, changes } = await shell.run(fromRoot(workspace, command), workspace.overlay, signal);
  const refused = new Map<string, string>();
  // Deletions come first, since they may free a name, and links after the files that they lead to.
  const turnOf = (path: string): number => (!changes.get(path) ? 0 : before.stat(path)?.mode === 'symlink' ? 2 : 1);
  for (const [path, file] of [...changes].sort(([a], [b]) => turnOf(a) - turnOf(b))) {
    await files.take(path, file).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      refused.set(path, error.message);
    });
  }
  for (const path of await brokenFiles(before, workspace)) {
    workspace.restore(before, path);
    refused.set(path, brokenJson(path));
  }
  const changed = workspace.differences(before).sort();
  for (const path of changed) seen.outdated(path);
  return { status, output: output.trimEnd(), changed, refused };
}

/** The files that a command names and that its answer shows whole, as that of `cat` does. */
export async function printedFiles(workspace: Workspace, command: string, answer: string): Promise<Excerpt[]> {
  const printed: Excerpt[] = [];
  for (const path of new Set(command.split(/[\s'";]+/).map((word) => meantPath(workspace, cleanPath(word))))) {
    if ((workspace.stat(path)?.size ?? Infinity) > answer.length) continue;
    const lines = linesOf(await workspace.read(path));
    if (answer.includes(`\n${lines.join('\n').trimEnd()}`)) printed.push({ path, lines, ranges: [whole(lines)] });
  }
  return printed;
}

/** A silent 1 is how `grep` says that nothing is left to find. */
export function hasFailed({ status, output }: Command): boolean {
  return status !== 0 && !(status === 1 && output === '');
}

export function headAndTail(output: string, bytes: number): string {
  if (output.length <= bytes) return output;
  const head = output.slice(0, bytes / 2).replace(/\n.*$/, '');
  const tail = output.slice(output.length - bytes / 2).replace(/^.*\n/, '');
  return `${head}\n[${plural(output.length - head.length - tail.length, 'character')} left out]\n${tail}`.toWellFormed();
}

function some(items: string[], separator: string): string {
  const more = items.length > MAX_NAMED ? [`and ${items.length - MAX_NAMED} more`] : [];
  return [...items.slice(0, MAX_NAMED), ...more].join(separator);
}

/** What the model is told, with about `bytes` of the output at most. */
export function reportOf({ status, output, changed, refused }: Command, bytes: number): string {
  const reasons = [...refused].map(([path, why]) => clip(why.includes(path) ? why : `${path}: ${why}`, 300));
  return [
    status === null ? 'It ran out of time, and was stopped.' : `Exit ${status}.`,
    headAndTail(output, bytes) || (changed.length + refused.size === 0 && 'No output, and no file changed.'),
    changed.length > 0 && `Changed ${some(changed, ', ')}.`,
    refused.size > 0 && `These changes were refused and undone:\n${some(reasons, '\n')}`,
  ]
    .filter(Boolean)
    .join('\n');
}
