import { basename } from 'node:path';
import { Notification } from 'electron';
import { oneLine } from '../../shared/format.ts';
import { type Stage, stageOf } from '../../shared/listing.ts';
import { isUnproved, type Receipt } from '../../shared/receipt.ts';
import { installedPath } from '../platform/install.ts';
import type { Link } from './link.ts';
import type { DockWindow } from './window.ts';

/** Tells the user once of each job that awaits review or has met a conflict, and takes it back when anyone has acted. */
export function announceDecisions(link: Link, window: DockWindow): void {
  // Holding a notification also keeps its click handler from being collected.
  const announced = new Map<string, { stage: Stage; notification: Notification | null }>();
  const newestOfBatch = new Map<string, Notification>();
  link.on('push', (push) => {
    if (push.type !== 'job') return;
    const { receipt } = push;
    const { id, batch } = receipt;
    const stage = stageOf(receipt);
    const isNews = stage === 'conflict' || (stage === 'review' && !receipt.sent_back);
    if (isNews && announced.get(id)?.stage === stage) return;
    announced.get(id)?.notification?.close();
    announced.delete(id);
    if (!isNews) return;
    const open = (): void => window.summon({ view: 'job', id });
    const notification = window.isInUse ? null : notify(receipt, open);
    announced.set(id, { stage, notification });
    if (!notification || !batch || stage !== 'review') return;
    // A night's queue would otherwise leave one behind for each of its jobs.
    newestOfBatch.get(batch.id)?.close();
    newestOfBatch.set(batch.id, notification);
  });
}

function titleOf(receipt: Receipt): string {
  const repo = basename(receipt.repo);
  if (receipt.review !== 'pending') return `Not applied: a conflict in ${repo}`;
  return `Ready for review in ${repo}${isUnproved(receipt) ? ', but unproved' : ''}`;
}

function notify(receipt: Receipt, onClick: () => void): Notification {
  const objective = oneLine(receipt.objective, 140);
  const notification = new Notification({
    title: oneLine(titleOf(receipt)),
    // Linux notification servers read the body as markup.
    body: process.platform === 'linux' ? objective.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : objective,
    silent: true,
    ...(process.platform !== 'darwin' && { icon: installedPath('resources', 'icons', 'window.png') }),
  });
  notification.on('click', onClick).show();
  return notification;
}
