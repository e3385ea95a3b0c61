import { refuse } from '../../../shared/fault.ts';
import { type Actor, hasEnded, isAccepted, isPerson, isReviewable, type Receipt } from '../../../shared/receipt.ts';
import { readConfig } from '../../config/settings.ts';
import type { Services } from '../../job/services.ts';
import { isObeyedByHost } from '../../judge/index.ts';
import type { Job } from '../../store/job-store.ts';
import { requireNoRejectedTwin, requireNotSentBack } from './rejection.ts';

const SHORTEST_HASH = 6;

/** A job can be decided on, or decided on anew, from its end until it is applied. */
export function requireOpen(receipt: Receipt): void {
  const { id } = receipt;
  if (!hasEnded(receipt))
    refuse(
      'still-active',
      `Job ${id} is still ${receipt.execution}.`,
      `Wait for it, or cancel it: understudy cancel ${id}`,
    );
  if (receipt.integration === 'applied')
    refuse('already-applied', `Job ${id} is applied.`, `Undo it first: understudy undo ${id}`);
}

export function requireHash({ id, candidate }: Receipt, hash: string | undefined): void {
  const remedy = `Read the candidate with \`understudy show ${id}\`, and give the hash that it shows as --hash.`;
  if (!hash || hash.length < SHORTEST_HASH) {
    refuse(
      'hash-required',
      `A review of job ${id} must name at least ${SHORTEST_HASH} characters of its candidate's hash.`,
      remedy,
    );
  }
  if (!candidate?.hash.startsWith(hash.toLowerCase()))
    refuse('wrong-hash', `"${hash}" is not the hash of job ${id}'s candidate.`, remedy);
}

export function requireKept({ receipt: { id }, work }: Job): void {
  if (work.expired)
    refuse('expired', `The files of job ${id} are past retention.`, `Get a new candidate: understudy retry ${id}`);
}

export function requireAcceptable(job: Job, hash: string | undefined): void {
  const { receipt } = job;
  const { id } = receipt;
  if (!isReviewable(receipt)) {
    const remedy = `Try again with \`understudy retry ${id}\`, or finish it with \`understudy repair ${id} --patch FILE\`.`;
    refuse('not-verified', `Job ${id} has no candidate that passed its checks.`, remedy);
  }
  requireHash(receipt, hash);
  if (receipt.lane !== 'advisory') requireKept(job);
}

function requireApplicable(job: Job, by: Actor, whoMayApply: 'anyone' | 'dock'): void {
  const { receipt } = job;
  const { id, candidate } = receipt;
  if (receipt.lane === 'advisory')
    refuse('nothing-to-apply', `Job ${id} is an answer, and changes no file.`, 'Accept it without --apply.');
  if (!isAccepted(receipt))
    refuse('not-accepted', `Job ${id} has not been accepted.`, `Accept it first: understudy accept ${id} --hash HASH`);
  requireKept(job);
  if (whoMayApply === 'dock' && by.via !== 'dock') {
    refuse(
      'apply-reserved',
      `Job ${id} is accepted, but applying is reserved for a person in the dock.`,
      'Apply it there. The setting is review.apply in config.toml.',
    );
  }
  const obeyed = candidate?.files.find(isObeyedByHost);
  if (obeyed && !isPerson(by)) {
    const cause = `Job ${id} is accepted, but only a person applies a change to ${obeyed}, which this machine obeys unasked.`;
    refuse('apply-reserved', cause, 'Apply it in the dock or at a terminal.');
  }
}

/** Whether this caller may put the job's change into the user's files, a commit or a branch: one rule for all three. */
export async function requireDeliverable(services: Services, job: Job, by: Actor): Promise<void> {
  const { receipt, work } = job;
  requireApplicable(job, by, (await readConfig(services.home)).review.apply);
  requireNotSentBack(receipt, by);
  const acceptor = receipt.decision?.by ?? by;
  if (!isPerson(acceptor)) await requireNoRejectedTwin(services, receipt, work.candidate, by);
}

/** Decisions do not wait for a delivery, so one may have come while the checks ran. */
export function requireStillAccepted({ store }: Services, jobs: Job[]): void {
  for (const { receipt: was } of jobs) {
    const now = store.jobs.receipt(was.id);
    if (!isAccepted(now) || now.candidate?.hash !== was.candidate?.hash)
      refuse(
        'decided-meanwhile',
        `Job ${now.id} was ${hasEnded(now) ? now.review : 'queued again'} in the meantime.`,
        'Nothing was changed.',
      );
  }
}
