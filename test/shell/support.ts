import { afterAll } from 'vitest';
import { Workspace } from '../../main/agent/workspace.ts';
import { matcher } from '../../main/platform/globs.ts';
import type { Snapshot } from '../../main/platform/tree.ts';
import type { Sandboxes } from '../../main/sandbox/sandbox.ts';
import { MaskedView } from '../../main/strategies/masked-view.ts';
import { AttemptShell } from '../../main/strategies/shell/shell.ts';
import type { Engine } from '../../shared/sandbox.ts';
import { never, type Options, requestFor } from '../sandbox/support.ts';
import { overlayOf } from '../support/repo.ts';

const shells: AttemptShell[] = [];
afterAll(() => Promise.all(shells.map((shell) => shell.close())));

/** A shell on a real sandbox, and the sandbox of the checks beside it. */
export async function shellOn(
  sandboxes: Sandboxes,
  engine: Engine,
  snapshot: Snapshot,
  { hidden = [], seconds, ...options }: Options & { hidden?: string[]; seconds?: number } = {},
) {
  const plan = await sandboxes.choose(await requestFor(engine, snapshot, options), () => {});
  const open = () => sandboxes.open(plan, snapshot, () => {}, never);
  const opened = [];
  const view = await MaskedView.of(snapshot);
  const isHidden = matcher(hidden);
  const attempt = {
    snapshot,
    judge: { scope: { isHidden } },
    task: { checks: [], limits: { check_seconds: seconds } },
  };
  const shell = new AttemptShell(attempt, view, { plan, open: async () => opened[opened.push(await open()) - 1] });
  shells.push(shell);
  const tree = new Workspace(view.snapshot, isHidden);

  /** On the snapshot under these edits. */
  const run = (command: string, edits = {}, signal = never) => shell.run(command, overlayOf(edits), signal);
  /** On what earlier steps have made of it. */
  async function step(command: string) {
    const ran = await shell.run(command, tree.overlay, never);
    for (const [path, file] of ran.changes) file ? tree.write(path, file.bytes, file.mode) : tree.remove(path);
    return ran;
  }
  return { shell, view, run, step, opened, openChecks: open };
}
