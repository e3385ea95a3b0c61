import { app } from 'electron';
import type { Status } from '../../shared/api.ts';
import { oneLine, plural } from '../../shared/format.ts';
import type { Link } from './link.ts';
import type { DockWindow } from './window.ts';

/** However the app is told to quit (by the user, a signal or the end of the session), the controller stops first. */
export function closeCleanlyOnQuit(link: Link, window: DockWindow): void {
  app.on('before-quit', (event) => {
    event.preventDefault();
    void link.close().finally(() => app.exit());
    window.hide();
  });
}

let isAsking = false;

/** The user's own Quit. It asks first if it would interrupt a job, which it cannot in a headless controller. */
export async function quitOnRequest(status: Status | null, window: DockWindow): Promise<void> {
  if (isAsking) return;
  const running = status?.host === 'dock' ? status.running : [];
  if (running.length > 0) {
    isAsking = true;
    const button = await window.ask({
      type: 'warning',
      title: 'Quit Understudy',
      message: `Quit and interrupt ${plural(running.length, 'running job')}?`,
      detail: `${running.map(({ objective }) => oneLine(objective)).join('\n')}\n\nYou can retry an interrupted job. Queued jobs carry on at the next start.`,
      buttons: ['Keep working', 'Quit'],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    });
    isAsking = false;
    if (button === 0) return;
  }
  app.quit();
}
