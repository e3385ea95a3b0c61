import { Console } from 'node:console';
import { createWriteStream } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { reasonOf } from '../../shared/fault.ts';
import { openHome } from '../platform/home.ts';
import { declareScheme, openPage } from './page.ts';

async function main(): Promise<void> {
  // Electron's fs takes any file named *.asar for a folder, even in a user's repository. Understudy ships in none.
  process.noAsar = true;
  process.env.ELECTRON_NO_ASAR = '1';

  const home = openHome();
  // The lock on a single instance lives in this folder, so each home has a dock of its own.
  app.setPath('userData', join(home.dir, 'electron'));
  if (!app.requestSingleInstanceLock()) return app.exit();
  // The dock hosts the controller, and has no terminal for its log. A log that cannot be written stops nothing.
  const log = createWriteStream(join(home.dir, 'controller.log'), { flags: 'a' }).on('error', () => {});
  console.error = new Console(log).error;

  if (process.platform === 'win32') app.setAppUserModelId('dev.understudy.dock');
  Menu.setApplicationMenu(null);
  // The dock draws little, and video memory belongs to the models.
  app.disableHardwareAcceleration();
  declareScheme();
  enableCompileCache(join(app.getPath('userData'), 'Compile Cache'));
  await app.whenReady();
  app.dock?.hide();
  // The page starts in a process of its own while the rest loads in this one.
  const page = openPage();
  const { startDock } = await import('./dock.ts');
  startDock(home, page);
}

// Not awaited: Electron becomes ready only once this module has been evaluated.
main().catch(async (error) => {
  const { message, remedy } = reasonOf(error);
  process.stderr.write(`${message} ${remedy}\n`);
  await app.whenReady();
  dialog.showErrorBox('Understudy cannot start', `${message}\n\n${remedy}`);
  app.exit(1);
});
