import { Fault } from '../../shared/fault.ts';
import { formatBytes, formatCount } from '../../shared/format.ts';

export const LIMITS = {
  files: 500_000,
  fileBytes: 2 * 2 ** 30,
  treeBytes: 20 * 2 ** 30,
  /** A file that is read whole or changed, and so held in memory. */
  editBytes: 32 * 2 ** 20,
  /** All files of one candidate together. */
  candidateBytes: 128 * 2 ** 20,
};

const REMEDY = 'Have git ignore what the checks do not need.';

export function tooLarge(what: string, bytes: number, limit: number, remedy: string = REMEDY): Fault {
  const cause = `${what} is ${formatBytes(bytes)}, over the limit of ${formatBytes(limit)}.`;
  return new Fault('too-large', 'task', cause, remedy);
}

export function tooManyFiles(): Fault {
  return new Fault('too-large', 'task', `The repository has more than ${formatCount(LIMITS.files)} files.`, REMEDY);
}
