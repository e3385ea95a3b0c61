import { hasEnded } from '../../shared/receipt.ts';
import { readConfig } from '../config/settings.ts';
import type { Job } from '../store/job-store.ts';
import { isAccepted } from './review/rules.ts';
import type { Services } from './services.ts';

const DAY_MS = 86_400_000;

/** An undecided candidate, or an accepted one that is still to be applied, never expires. */
function isKept({ receipt }: Job, since: number): boolean {
  const isUndecided = receipt.review === 'pending' || (isAccepted(receipt) && receipt.integration !== 'applied');
  return !hasEnded(receipt) || isUndecided || Math.max(receipt.ended_at ?? 0, receipt.decision?.at ?? 0) >= since;
}

export function isCollectionDue({ store }: Services, now: number): boolean {
  return Math.abs(now - (store.setting('collected_at') ?? 0)) >= DAY_MS;
}

/** Frees the snapshots and candidates of old jobs. Receipts, events and all that an undo needs stay for good. */
export async function collect({ store, repos, home }: Services, now: number): Promise<void> {
  const since = now - (await readConfig(home)).retention_days * DAY_MS;
  const keep: Parameters<typeof repos.collect>[0] = { snapshots: [], changes: [] };
  const needed = new Set<string>();
  // The newest first, since a job needs only older ones.
  for (const id of store.jobs.allIds().reverse()) {
    const job = store.jobs.get(id);
    const { contract, work } = job;
    if (work.expired) continue;
    if (isKept(job, since)) {
      keep.snapshots.push(contract.snapshot, work.base ?? contract.snapshot);
      for (const other of [...contract.builds_on, contract.revises?.job ?? id]) needed.add(other);
    } else if (!needed.has(id) && job.receipt.integration !== 'applied') {
      store.jobs.keep(id, { expired: true });
      continue;
    }
    keep.changes.push(...(work.candidate?.changes ?? []), ...(work.applied ?? []));
  }
  store.set('collected_at', now);
  await repos.collect({ ...keep, snapshots: [...new Set(keep.snapshots)] });
}
