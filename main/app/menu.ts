import type { MenuItemConstructorOptions } from 'electron';
import type { Status } from '../../shared/api.ts';
import type { Destination, ShellRequest, ShellState, ShortcutAction } from '../../shared/bridge.ts';

/** What the tray's menu, the shortcuts and notifications can do. None throws: each reports its own failure. */
export interface Actions extends Record<ShortcutAction, () => void> {
  open(to: Destination): void;
  reviewNext(): void;
  pause(paused: boolean): void;
  request(request: ShellRequest): void;
}

/** Some Linux trays report no click at all, so the menu holds every action. */
export function trayItems(shell: ShellState, status: Status | null, actions: Actions): MenuItemConstructorOptions[] {
  const keys = (action: ShortcutAction): MenuItemConstructorOptions => {
    const { accelerator, taken } = shell.shortcuts[action];
    // GTK logs an error for each accelerator in a tray's menu.
    const isShown = accelerator !== '' && !taken && process.platform !== 'linux';
    return isShown ? { accelerator, registerAccelerator: false } : {};
  };
  const isCollapsed = shell.size === 'strip';
  const paused = status?.paused ?? false;
  const running = status?.running.length ?? 0;
  return [
    { label: shell.visible ? 'Hide dock' : 'Show dock', click: actions.toggle, ...keys('toggle') },
    {
      label: isCollapsed ? 'Expand' : 'Collapse',
      enabled: isCollapsed || shell.visible,
      click: () => (isCollapsed ? actions.open({ view: 'jobs' }) : actions.request({ type: 'resize', size: 'strip' })),
    },
    { type: 'separator' },
    { label: 'Review next job', enabled: Boolean(status?.awaiting_review), click: actions.reviewNext },
    { label: 'New task…', click: () => actions.open({ view: 'new-task' }) },
    {
      label: running > 1 ? 'Cancel the oldest running job' : 'Cancel running job',
      enabled: running > 0,
      click: actions.cancel,
      ...keys('cancel'),
    },
    { label: paused ? 'Resume queue' : 'Pause queue', enabled: status !== null, click: () => actions.pause(!paused) },
    { type: 'separator' },
    { label: 'Models…', click: () => actions.open({ view: 'models' }) },
    { label: 'Settings…', click: () => actions.open({ view: 'settings' }) },
    {
      label: 'Start at login',
      type: 'checkbox',
      checked: shell.startAtLogin,
      click: () => actions.request({ type: 'start-at-login', on: !shell.startAtLogin }),
    },
    { type: 'separator' },
    { label: 'Quit Understudy', click: () => actions.request({ type: 'quit' }) },
  ];
}

/** macOS routes copy, paste and its other standard keys through the application menu. */
export function macMenu(actions: Actions): MenuItemConstructorOptions[] {
  const quit = { label: 'Quit Understudy', accelerator: 'Command+Q', click: () => actions.request({ type: 'quit' }) };
  return [{ label: 'Understudy', submenu: [{ role: 'close' }, quit] }, { role: 'editMenu' }];
}
