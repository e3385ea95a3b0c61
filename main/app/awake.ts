import { powerSaveBlocker } from 'electron';
import type { Activity } from './activity.ts';

/** Keeps the machine from sleeping while a job runs. The display may still turn off. */
export function stayAwakeWhileWorking(activity: Activity): void {
  let blocker: number | null = null;
  activity.on('change', () => {
    if (activity.status?.running.length) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== null) {
      powerSaveBlocker.stop(blocker);
      blocker = null;
    }
  });
}
