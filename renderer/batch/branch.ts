import { create } from 'zustand';
import { clashes, landingOrder } from '../../shared/batches.ts';
import type { Branch } from '../../shared/delivery.ts';
import { type Reason, reasonOf } from '../../shared/fault.ts';
import { isAccepted, type Receipt } from '../../shared/receipt.ts';
import { BY_DOCK, call } from '../state/bridge.ts';

export interface Plan {
  /** The accepted jobs on offer, in the order of their commits. */
  jobs: Receipt[];
  /** A branch is of one repository. */
  repo: string;
  /** The ids that are ticked. */
  chosen: string[];
  name: string;
}

interface State {
  plan: Plan | null;
  /** The dialog may be closed while the checks run. It comes back with what came of them. */
  isOpen: boolean;
  isMaking: boolean;
  problem: Reason | null;
  made: Branch | null;
}

export const useBranch = create<State>(() => ({
  plan: null,
  isOpen: false,
  isMaking: false,
  problem: null,
  made: null,
}));

export function canGoOnBranch(job: Receipt): boolean {
  return isAccepted(job) && job.lane === 'implementation';
}

/** A name that git takes, from the first words of a title. */
function branchName(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]{1,30}/gu) ?? ['changes'];
  return `understudy/${words.slice(0, 5).join('-')}`;
}

function isDue(job: Receipt): boolean {
  const isSettled = job.committed || job.branched || job.redone_as || job.integration === 'undone';
  return !isSettled && !job.step && !clashes(job);
}

/** Opens the dialog, with those of these jobs ticked that are accepted and not yet in git. */
export function offerBranch(given: Receipt[], title?: string): void {
  const jobs = given.filter(canGoOnBranch).sort(landingOrder);
  const newest = jobs.at(-1);
  if (!newest) return;
  const name = branchName(title ?? newest.batch?.title ?? newest.objective);
  const plan = { jobs, name, repo: newest.repo, chosen: jobs.filter(isDue).map(({ id }) => id) };
  useBranch.setState(({ isMaking }) =>
    isMaking ? { isOpen: true } : { plan, isOpen: true, problem: null, made: null },
  );
}

export function idsOf({ jobs, repo, chosen }: Plan): string[] {
  return jobs.filter((job) => job.repo === repo && chosen.includes(job.id)).map(({ id }) => id);
}

export async function makeBranch(plan: Plan, anyway = false): Promise<void> {
  useBranch.setState({ isMaking: true, problem: null });
  const outcome = await call('branch', { name: plan.name.trim(), ids: idsOf(plan), by: BY_DOCK, anyway }).then(
    (made) => ({ made }),
    (error: unknown) => ({ problem: reasonOf(error) }),
  );
  useBranch.setState({ ...outcome, isMaking: false, isOpen: true });
}
