import { landingOrder } from '../../../shared/batches.ts';
import type { Job } from '../../store/job-store.ts';

/** The jobs that this one builds on, or was redone on top of. */
export function lowerIds({ contract, receipt }: Job): string[] {
  return [...contract.builds_on, ...(receipt.on_top_of ?? [])];
}

/** As given, except that each comes after its lower ones. */
export function lowerFirst(jobs: Job[]): Job[] {
  const byId = new Map(jobs.map((job) => [job.receipt.id, job]));
  const [ordered, seen] = [[] as Job[], new Set<Job>()];
  const add = (job: Job | undefined): void => {
    if (!job || seen.has(job)) return;
    seen.add(job);
    for (const id of lowerIds(job)) add(byId.get(id));
    ordered.push(job);
  };
  for (const job of jobs) add(job);
  return ordered;
}

/** The order in which siblings are known to merge. */
export function inLandingOrder(jobs: Job[]): Job[] {
  return lowerFirst(jobs.toSorted((a, b) => landingOrder(a.receipt, b.receipt)));
}
