import { startDisplay } from '../../test/support/display.ts';
import type { ScriptedReply } from '../../test/support/scripted-model.ts';
import { configFor, Dock, startModel } from '../support/dock.ts';
import { install } from '../support/installation.ts';

/** The specs' dock, for a script that runs outside Playwright's runner. */
export async function onStage(options: { scale: number; firstRun: boolean }, play: (dock: Dock) => Promise<void>) {
  await using stack = new AsyncDisposableStack();
  const display = await startDisplay({ width: 1400 * options.scale, height: 900 * options.scale });
  stack.defer(() => display.stop());
  const replies = new Map<string, ScriptedReply>();
  const model = await startModel(replies);
  stack.defer(() => model.stop());
  const installation = install(configFor(model), { firstRun: options.firstRun, env: display.env });
  const dock = new Dock(installation, model, replies, { theme: 'light', ...options });
  stack.defer(() => dock.stop());
  await dock.start();
  await play(dock);
}
