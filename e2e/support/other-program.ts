import { _electron } from '@playwright/test';
import { tempFolder, writeFiles } from '../../test/support/repo.ts';
import type { Desktop } from './desktop.ts';
import { ELECTRON_FLAGS, type Installation } from './installation.ts';

/** Another program on the display: it fills the screen, has the keyboard, and holds Control+Alt+E as its own. */
export async function startEditor({ env }: Installation, desktop: Desktop) {
  const folder = tempFolder();
  writeFiles(folder, {
    'package.json': '{ "name": "editor", "main": "main.js" }',
    'index.html': '<title>Editor</title><input autofocus>',
    'main.js': `const { app, BrowserWindow, globalShortcut } = require('electron');
      app.whenReady().then(() => {
        globalShortcut.register('Control+Alt+E', () => {});
        new BrowserWindow({ x: 0, y: 0, width: 1380, height: 820 }).loadFile('index.html');
      });`,
  });
  const app = await _electron.launch({ args: [folder, ...ELECTRON_FLAGS], env });
  const field = (await app.firstWindow()).getByRole('textbox');
  await field.focus();
  await desktop.activate('Editor');
  return { field, [Symbol.asyncDispose]: () => app.close() };
}
