import { Menu, type MenuItemConstructorOptions, Tray } from 'electron';
import { installedPath } from '../platform/install.ts';
import type { TrayState } from './summary.ts';

export interface TrayView {
  state: TrayState;
  line: string;
  items: MenuItemConstructorOptions[];
}

/** The tray icon. Returns the way to redraw it, which does nothing when the view is unchanged. */
export function createTray(onClick: () => void): (view: TrayView) => void {
  const tray = new Tray(iconFor('idle'));
  let menu: Menu;
  let drawn = '';
  tray.setIgnoreDoubleClickEvents(true);
  tray.on('click', onClick);
  // On macOS a menu that is set takes the left click too; on Linux there is no right-click event.
  const setsMenu = process.platform !== 'darwin';
  if (!setsMenu) tray.on('right-click', () => tray.popUpContextMenu(menu));

  return (view) => {
    // Replacing the menu closes it under the pointer.
    const wanted = JSON.stringify(view);
    if (wanted === drawn) return;
    drawn = wanted;
    // In a label, a lone ampersand marks an access key.
    const heading = { label: view.line.replaceAll('&', '&&'), enabled: false };
    menu = Menu.buildFromTemplate([heading, { type: 'separator' }, ...view.items]);
    tray.setImage(iconFor(view.state));
    tray.setToolTip(`Understudy: ${view.line}`);
    if (setsMenu) tray.setContextMenu(menu);
  };
}

function iconFor(state: TrayState): string {
  // macOS tints an image whose name ends in Template to suit the menu bar.
  const ending = process.platform === 'darwin' ? 'Template.png' : process.platform === 'win32' ? '.ico' : '.png';
  return installedPath('resources', 'icons', 'tray', state + ending);
}
