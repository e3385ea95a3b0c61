import { join } from 'node:path';
import { app, type BrowserWindow, Menu } from 'electron';
import type { Connection } from '../../shared/api.ts';
import type { Home } from '../platform/home.ts';
import { Activity } from './activity.ts';
import { stayAwakeWhileWorking } from './awake.ts';
import { serveBridge } from './ipc.ts';
import { Link } from './link.ts';
import { loginPath } from './login-path.ts';
import { macMenu, trayItems } from './menu.ts';
import { announceDecisions } from './notifications.ts';
import { Preferences } from './preferences.ts';
import { closeCleanlyOnQuit } from './quit.ts';
import { Shell } from './shell.ts';
import { summarise } from './summary.ts';
import { createTray } from './tray.ts';
import { DockWindow } from './window.ts';

/** Wires the page, the tray and the controller together. */
export function startDock(home: Home, page: BrowserWindow): void {
  let path: Promise<string> | undefined;
  const searchPath = (): Promise<string> => (path ??= loginPath());

  const preferences = new Preferences(join(home.dir, 'dock.json'));
  const window = new DockWindow(page, preferences);
  const link = new Link(() => hostOrAttach(home, searchPath));
  const activity = new Activity(link);
  const shell = new Shell({ window, preferences, link, activity, home, searchPath });

  serveBridge(page, { call: link.call, shell: (request) => shell.request(request), searchPath });
  link.on('push', (push) => window.send(push));
  shell.on('change', () => window.send({ type: 'shell', state: shell.state }));
  announceDecisions(link, window);
  stayAwakeWhileWorking(activity);
  closeCleanlyOnQuit(link, window);
  showInTray(shell, activity, window);
  if (process.platform === 'darwin') Menu.setApplicationMenu(Menu.buildFromTemplate(macMenu(shell.actions)));

  app.on('second-instance', () => window.summon());
  app.on('activate', () => window.visible || window.summon());
  if (preferences.values.firstRun) window.summon();
  else window.appear();
  void activity.refresh();
}

async function hostOrAttach(home: Home, searchPath: () => Promise<string>): Promise<Connection | null> {
  // Without this, an app started from the Finder finds neither Homebrew's git nor docker.
  if (process.platform === 'darwin') process.env.PATH = await searchPath();
  const { startHost } = await import('../host.ts');
  return (await startHost(home, 'dock')) ?? (await import('../api/client.ts')).connect(home);
}

function showInTray(shell: Shell, activity: Activity, window: DockWindow): void {
  const draw = createTray(shell.actions.toggle);
  let seenAt = Date.now();
  const redraw = (): void => {
    if (window.isInUse) seenAt = Date.now();
    const { status, trouble } = activity;
    draw({ ...summarise({ status, trouble, seenAt }), items: trayItems(shell.state, status, shell.actions) });
  };
  shell.on('change', redraw);
  activity.on('change', redraw);
  redraw();
}
