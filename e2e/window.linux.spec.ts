import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { installedPath } from '../main/platform/install.ts';
import type { Desktop } from './support/desktop.ts';
import { type Dock, expect, test } from './support/dock.ts';
import { ELECTRON_FLAGS } from './support/installation.ts';
import { startEditor } from './support/other-program.ts';

/** Drags the dock by whichever part of the page is marked as its handle. */
async function drag(dock: Dock, desktop: Desktop, right: number, down: number) {
  const handle = await dock.page.waitForFunction(() => {
    const isHandle = (x: number) => {
      const style = getComputedStyle(document.elementFromPoint(x, 22) ?? document.body);
      return style.getPropertyValue('app-region') === 'drag';
    };
    return Array.from({ length: 60 }, (_, step) => 8 + step * 5).find(isHandle);
  });
  const { x, y } = await dock.bounds();
  await desktop.drag(x + ((await handle.jsonValue()) as number), y + 22, right, down);
}

test('hides and reopens from the tray, the shortcut and a second launch, while work goes on', async ({
  dock,
  desktop,
}) => {
  const job = await dock.runningJob();
  const onScreen = () => expect.poll(() => desktop.stack().then((titles) => titles.includes('Understudy')));
  await onScreen().toBe(true);

  await test.step('a real click on the tray', async () => {
    await desktop.clickTray();
    await onScreen().toBe(false);
    await desktop.clickTray();
    await onScreen().toBe(true);
    await expect.poll(() => desktop.focused()).toBe('Understudy');
  });

  await test.step('closing only hides', async () => {
    await desktop.press('alt+F4');
    await onScreen().toBe(false);
    expect(await dock.shell()).toMatchObject({ visible: false });
  });

  await test.step('the global shortcut', async () => {
    await desktop.press('ctrl+alt+u');
    await onScreen().toBe(true);
    await desktop.press('ctrl+alt+u');
    await onScreen().toBe(false);
  });

  await test.step('a second launch shows the first and leaves', async () => {
    const { env } = dock.installation;
    const second = spawn(await dock.app.evaluate(() => process.execPath), [installedPath(), ...ELECTRON_FLAGS], {
      env,
      stdio: 'ignore',
    });
    expect(await once(second, 'exit')).toEqual([0, null]);
    await onScreen().toBe(true);
    expect((await desktop.stack()).filter((title) => title === 'Understudy')).toHaveLength(1);
  });

  expect((await dock.receipt(job.id)).execution).toBe('running');
});

test('stays above other windows and never takes their keyboard', async ({ unstarted: dock, desktop }) => {
  await using editor = await startEditor(dock.installation, desktop);
  const staysAbove = async () => {
    await desktop.activate('Editor');
    await expect.poll(() => desktop.stack()).toEqual(['Understudy', 'Editor']);
  };
  await dock.start();
  await expect.poll(() => desktop.stack()).toContain('Understudy');
  await desktop.press('a');
  expect((await dock.finishedJob()).review).toBe('pending');
  await desktop.press('b');
  await dock.shell({ type: 'resize', size: 'panel' });
  await desktop.press('c');
  await expect(editor.field).toHaveValue('abc');
  await staysAbove();

  await dock.shell({ type: 'hide' });
  await desktop.press('ctrl+alt+u');
  await expect.poll(() => desktop.focused()).toBe('Understudy');
  await staysAbove();
});

test('grows from the corner it was dragged to, and has everything back after a restart', async ({ dock, desktop }) => {
  const bounds = () => expect.poll(() => dock.bounds());
  const first = await dock.bounds();
  expect(first).toMatchObject({ width: 360, height: 44 });
  await drag(dock, desktop, -900, 700);
  await expect.poll(async () => (await dock.bounds()).y).toBeGreaterThan(700);
  const strip = await dock.bounds();
  expect(strip.x).toBeLessThan(300);

  await dock.page.getByRole('button', { name: 'Expand' }).click();
  await bounds().toEqual({ x: strip.x, y: strip.y + 44 - 620, width: 400, height: 620 });
  await dock.shell({ type: 'resize', size: 'wide' });
  await bounds().toMatchObject({ x: strip.x, y: Math.max(0, strip.y + 44 - 760), width: 1160, height: 760 });
  await dock.page.getByRole('button', { name: 'Collapse' }).click();
  await bounds().toEqual(strip);

  const verified = await dock.finishedJob();
  const running = await dock.runningJob();
  await dock.call('pause', { paused: true });
  const queued = await dock.submit({ objective: 'Wait in line' });
  await dock.shell({ type: 'shortcut', action: 'toggle', accelerator: 'Control+Alt+K' });
  await dock.shell({ type: 'start-at-login', on: true });
  const state = await dock.shell();
  expect(state.startAtLogin).toBe(true);

  await dock.restart();
  await bounds().toEqual(strip);
  expect(await dock.shell()).toEqual(state);
  expect(await dock.receipt(verified.id)).toEqual(verified);
  expect((await dock.receipt(running.id)).execution).toBe('interrupted');
  expect((await dock.receipt(queued.id)).execution).toBe('queued');
  await dock.page.getByRole('button', { name: 'Expand' }).click();
  for (const { objective } of [verified, running, queued]) {
    await expect(dock.page.getByRole('listitem').filter({ hasText: objective })).toBeVisible();
  }
  expect((await dock.shell({ type: 'start-at-login', on: false })).startAtLogin).toBe(false);
});

test.describe('on the first run', () => {
  test.use({ firstRun: true });

  test('opens as the panel, and afterwards as the strip', async ({ dock }) => {
    expect(await dock.shell()).toMatchObject({ size: 'panel', firstRun: true, visible: true });
    await dock.shell({ type: 'finish-first-run' });
    await dock.restart();
    expect(await dock.shell()).toMatchObject({ size: 'strip', firstRun: false, visible: true });
  });
});
