// Scripts that a model wrote to try something out, and then forgot.
import { posix } from 'node:path';
import type { Attempt } from './attempt.ts';
import type { Workspace } from './workspace.ts';

/** At the top of a project, as a file or a folder. */
export const SCRATCH =
  /^(tests?[._-])?(repro(duce|duction)?|debug|scratch|te?mp|out(put)?|results?|try|verify|fix|issue|bug|coverage|htmlcov)\d*([._/-]|$)|^(test|script|check|run|\w)\d*\.\w+$/i;
/** In any folder. */
const SURELY_SCRATCH = /^(repro(duce|duction)?|debug|scratch|te?mp)\d*[._-]/i;

function mentions(text: string, word: string): boolean {
  return new RegExp(`(?<![a-z0-9])${RegExp.escape(word)}(?![a-z0-9])`, 'i').test(text);
}

/** The new files that are named like scratch, that one of `commands` named, and that nothing else speaks of. */
export async function scratchIn(
  workspace: Workspace,
  commands: string[],
  { task, snapshot }: Attempt,
): Promise<string[]> {
  const paths = [...workspace.overlay.keys()];
  const { suspects = [], others = [] } = Object.groupBy(paths, (path) => {
    const name = posix.basename(path);
    const isNamedSo = (name === path ? SCRATCH : SURELY_SCRATCH).test(name);
    const wasRun = isNamedSo && commands.some((command) => mentions(command, name));
    return wasRun && !snapshot.files.has(path) ? 'suspects' : 'others';
  });
  if (suspects.length === 0 || others.length === 0) return [];
  const work = await Promise.all(others.filter((path) => workspace.has(path)).map((path) => workspace.read(path)));
  const text = [task.objective, ...task.write, ...task.checks.flat(), ...work].join('\n');
  return suspects.filter((path) => !mentions(text, posix.parse(path).name));
}
