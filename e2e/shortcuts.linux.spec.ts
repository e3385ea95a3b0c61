import { expect, test } from './support/dock.ts';
import { startEditor } from './support/other-program.ts';

test('global shortcuts work from another program, can be changed, and say when they are taken', async ({
  dock,
  desktop,
}) => {
  await using _editor = await startEditor(dock.installation, desktop);
  const change = async (accelerator: string) =>
    (await dock.shell({ type: 'shortcut', action: 'cancel', accelerator })).shortcuts.cancel;
  const execution = (id: string) => expect.poll(async () => (await dock.receipt(id)).execution);

  const first = await dock.runningJob();
  await desktop.press('ctrl+alt+shift+u');
  await execution(first.id).toBe('cancelled');
  expect((await dock.model.requests[0].closed).aborted).toBe(true);
  expect(await desktop.focused()).toBe('Editor');

  expect(await change('Control+Alt+E')).toEqual({ accelerator: 'Control+Alt+E', taken: true });
  expect(await change('Control+Alt+X')).toEqual({ accelerator: 'Control+Alt+X', taken: false });
  await expect(change('X')).rejects.toThrow('cannot be a global shortcut');
  await expect(change('Alt+Ctrl+U')).rejects.toThrow('other shortcut uses those keys');

  // Keys arrive in order, so once the dock has hidden, the old keys before that have had their chance.
  const second = await dock.runningJob();
  await desktop.press('ctrl+alt+shift+u', 'ctrl+alt+u');
  await expect.poll(() => dock.shell()).toMatchObject({ visible: false });
  expect((await dock.receipt(second.id)).execution).toBe('running');
  await desktop.press('ctrl+alt+x');
  await execution(second.id).toBe('cancelled');
});
