import { basename } from 'node:path';
import { Notification } from 'electron';
import { oneLine } from '../../shared/format.ts';
import { isUnproved, type Receipt } from '../../shared/receipt.ts';
import { installedPath } from '../platform/install.ts';
import type { Link } from './link.ts';
import type { DockWindow } from './window.ts';

/** Tells the user once of each job that needs a decision, and takes it back when anyone has decided. */
export function announceDecisions(link: Link, window: DockWindow): void {
  // Holding a notification also keeps its click handler from being collected.
  const announced = new Map<string, Notification | null>();
  link.on('push', (push) => {
    if (push.type !== 'job') return;
    const { id, review, sent_back } = push.receipt;
    if (review !== 'pending' || sent_back) {
      announced.get(id)?.close();
      announced.delete(id);
    } else if (!announced.has(id)) {
      const open = (): void => window.summon({ view: 'job', id });
      announced.set(id, window.isInUse ? null : notify(push.receipt, open));
    }
  });
}

function notify(receipt: Receipt, onClick: () => void): Notification {
  const objective = oneLine(receipt.objective, 140);
  const notification = new Notification({
    title: oneLine(`Ready for review in ${basename(receipt.repo)}${isUnproved(receipt) ? ', but unproved' : ''}`),
    // Linux notification servers read the body as markup.
    body: process.platform === 'linux' ? objective.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : objective,
    silent: true,
    ...(process.platform !== 'darwin' && { icon: installedPath('resources', 'icons', 'window.png') }),
  });
  notification.on('click', onClick).show();
  return notification;
}
