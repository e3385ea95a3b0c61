// A job that was turned down stays so, until a person says otherwise.
import type { Candidate, Change } from '../../../shared/candidate.ts';
import { refuse } from '../../../shared/fault.ts';
import { type Actor, isPerson, isTurnedDown, type Receipt } from '../../../shared/receipt.ts';
import type { Services } from '../../job/services.ts';

function stands(cause: string, id: string): never {
  const remedy = `Only a person takes that back: in the dock, or with \`understudy reopen ${id}\` at a terminal.`;
  refuse('already-decided', cause, remedy);
}

export function requireNotTurnedDown(receipt: Receipt, by: Actor): void {
  if (isTurnedDown(receipt) && !isPerson(by)) stands(`Job ${receipt.id} was ${receipt.review}.`, receipt.id);
}

function isSentBackByPerson({ sent_back }: Receipt): boolean {
  return sent_back !== undefined && isPerson(sent_back.by);
}

/** What a person has sent back, only a person takes as it is. */
export function requireNotSentBack(receipt: Receipt, by: Actor): void {
  if (!isSentBackByPerson(receipt) || isPerson(by)) return;
  const remedy = `Only a person takes it as it is: in the dock, or with \`understudy accept ${receipt.id}\` at a terminal.`;
  refuse('already-decided', `A person sent job ${receipt.id} back.`, remedy);
}

/** A script may try again what a script turned down, but not what a person did. */
export function requireRetryable(receipt: Receipt, by: Actor): void {
  if (receipt.decision && isPerson(receipt.decision.by)) requireNotTurnedDown(receipt, by);
  requireNotSentBack(receipt, by);
}

/** The same for the same edits, whatever else has changed in their files. */
async function editsOf({ repos }: Services, changes: Change[]): Promise<string> {
  const files = (await repos.diff(changes)).map(({ path, new_mode, binary, hunks }, index) => [
    path,
    new_mode,
    binary ? changes[index]?.after?.hash : hunks.flatMap(({ lines }) => lines.filter((line) => /^[-+]/.test(line))),
  ]);
  return JSON.stringify(files);
}

/** Keeps a script from landing, under another job, the very change that a person turned down or sent back. */
export async function requireNoRejectedTwin(
  services: Services,
  { id, repo }: Receipt,
  candidate: Candidate | undefined,
  by: Actor,
): Promise<void> {
  if (!candidate || isPerson(by)) return;
  const { jobs } = services.store;
  const paths = candidate.changes.map(({ path }) => path);
  let edits: string | undefined;
  for (const other of jobs.turnedDown(repo, paths)) {
    const isClosed = isTurnedDown(other) && other.decision && isPerson(other.decision.by);
    if (!isClosed && !isSentBackByPerson(other)) continue;
    const { work } = jobs.get(other.id);
    edits ??= await editsOf(services, candidate.changes);
    const isSame =
      other.candidate?.hash === candidate.hash ||
      (work.candidate && !work.expired && (await editsOf(services, work.candidate.changes)) === edits);
    if (!isSame) continue;
    const cause = `Job ${id} makes the same change as ${other.id}, which a person ${isClosed ? other.review : 'sent back'}.`;
    if (isClosed) stands(cause, other.id);
    refuse('already-decided', cause, 'Only a person takes it as it is: in the dock, or at a terminal.');
  }
}
