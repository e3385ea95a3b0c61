import type { Change } from '../../shared/candidate.ts';
import { hasEnded, isAccepted, type Receipt } from '../../shared/receipt.ts';
import { readConfig } from '../config/settings.ts';
import type { Services } from '../job/services.ts';
import type { Needs } from '../repo/repos.ts';
import { damageOf } from '../store/database.ts';
import type { Job } from '../store/job-store.ts';
import { otherClaims } from './claims.ts';

const DAY_MS = 86_400_000;

/** A job under way, an undecided candidate, or an accepted one that is still to be applied. */
export function isUnsettled(receipt: Receipt): boolean {
  const isToApply = isAccepted(receipt) && !receipt.branched && !['applied', 'undone'].includes(receipt.integration);
  return !hasEnded(receipt) || (receipt.lane !== 'advisory' && (receipt.review === 'pending' || isToApply));
}

/** All that applying or undoing the job takes, or bringing back what was left out of it. */
export function changesOf({ work }: Job): Change[] {
  return [...(work.candidate?.changes ?? []), ...(work.applied ?? []), ...(work.whole?.candidate.changes ?? [])];
}

export function isCollectionDue({ store }: Services, now: number): boolean {
  return Math.abs(now - (store.setting('collected_at') ?? 0)) >= DAY_MS;
}

/** Marks the jobs that are past retention, and returns what the others need. */
function expire({ store }: Services, since: number): Needs {
  const [snapshots, changes, needed] = [new Set<string>(), [] as Change[][], new Set<string>()];
  // The newest first, since a job needs only older ones.
  for (const id of store.jobs.allIds().reverse()) {
    const job = store.jobs.get(id);
    const { receipt, contract, work } = job;
    if (work.expired) continue;
    if (isUnsettled(receipt) || store.events.lastAt(id) >= since) {
      snapshots.add(contract.snapshot).add(work.base ?? contract.snapshot);
      for (const { work: earlier } of work.redo?.earlier ?? []) {
        snapshots.add(earlier.base ?? contract.snapshot);
        changes.push(changesOf({ ...job, work: earlier }));
      }
      for (const other of [...contract.builds_on, contract.revises?.job ?? id]) needed.add(other);
    } else if (!needed.has(id) && receipt.integration !== 'applied') {
      store.jobs.keep(id, { expired: true });
      continue;
    }
    changes.push(changesOf(job));
  }
  return { snapshots: [...snapshots], changes: changes.flat() };
}

/**
 * Frees the copies that no job needs any more; receipts, events and all that an undo needs stay for good. It does
 * nothing unless the store is sound and the only one with jobs here.
 */
export async function collect(services: Services, now: number): Promise<void> {
  const { store, repos, home } = services;
  if (otherClaims(services).length > 0 || damageOf(store.db.file)) return;
  const since = now - (await readConfig(home)).retention_days * DAY_MS;
  await repos.collect(store.db.durably(() => expire(services, since)));
  store.set('collected_at', now);
}
