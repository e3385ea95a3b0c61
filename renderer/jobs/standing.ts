import { plural } from '../../shared/format.ts';
import { hasEnded, type Receipt } from '../../shared/receipt.ts';

const WORDS = {
  queued: 'Queued',
  waiting: 'Waiting',
  running: 'Running',
  review: 'Ready to review',
  answered: 'Answered',
  accepted: 'Accepted',
  applied: 'Applied',
  undone: 'Undone',
  conflict: 'Conflict',
  rejected: 'Rejected',
  'handed-back': 'Handed back',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
  refused: 'Refused',
  failed: 'Failed',
  verified: 'Verified',
};

export type StandingName = keyof typeof WORDS;

/** A job's four states as the one word that matters now (its step, while it is under way), and what to say after it. */
export interface Standing {
  name: StandingName;
  word: string;
  detail: string | null;
}

function nameOf(job: Receipt): StandingName {
  if (job.execution === 'queued' || job.execution === 'running') {
    return job.step?.startsWith('Waiting') ? 'waiting' : job.execution;
  }
  if (job.lane === 'handoff' || job.review === 'escalated') return 'handed-back';
  if (job.review === 'rejected') return 'rejected';
  if (job.integration !== 'none') return job.integration;
  if (job.review === 'accepted' || job.review === 'repaired') return 'accepted';
  if (job.execution !== 'finished') return job.execution;
  if (job.answer !== null) return 'answered';
  if (job.review === 'pending') return 'review';
  return job.verification === 'passed' ? 'verified' : 'failed';
}

function detailOf(job: Receipt, name: StandingName): string | null {
  if (!hasEnded(job)) return null;
  if (name === 'cancelled') return null;
  if (name === 'rejected') return job.decision?.note ?? null;
  if (name === 'accepted') return job.lane === 'implementation' ? 'not applied' : null;
  if (job.reason) return job.reason.message;
  return job.candidate?.files.length ? plural(job.candidate.files.length, 'file') : null;
}

export function standingOf(job: Receipt): Standing {
  const name = nameOf(job);
  return { name, word: (!hasEnded(job) && job.step) || WORDS[name], detail: detailOf(job, name) };
}
