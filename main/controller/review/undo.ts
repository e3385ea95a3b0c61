import type { Change } from '../../../shared/candidate.ts';
import { Fault, onConflict, reasonOf, refuse } from '../../../shared/fault.ts';
import { type Head, headText, isSameBranch } from '../../../shared/head.ts';
import type { Actor, Receipt } from '../../../shared/receipt.ts';
import type { Services } from '../../job/services.ts';
import type { Job } from '../../store/job-store.ts';
import { deliver } from './delivery.ts';
import { lacking, reversed, treeNow } from './files.ts';
import { type Caller, doubt, placeDoubt, placeOf } from './place.ts';

function requireUndoable({ store: { jobs } }: Services, { id, integration }: Receipt): void {
  if (integration !== 'applied') refuse('not-applied', `Job ${id} is not applied.`, 'There is nothing to undo.');
  const child = jobs.descendantIds(id).findLast((other) => jobs.receipt(other).integration === 'applied');
  if (child)
    refuse(
      'child-applied',
      `Job ${child} builds on ${id} and is applied.`,
      `Undo that first: understudy undo ${child}`,
    );
}

function nothingToUndo({ receipt: { id, repo, written }, work }: Job, head: Head, by: Actor): Fault {
  const why = (message: string, remedy: string): Fault =>
    doubt('change-absent', message, remedy, by, 'only record it as undone');
  if (!work.applied?.length)
    return why(`Job ${id} wrote nothing, since your files already had its change.`, 'Revert that with git');
  const isElsewhere = written && !isSameBranch(written.head, head);
  return why(
    `The change of job ${id} is not in ${repo}, ${headText(head)}.`,
    isElsewhere
      ? `Undo it where it was applied, ${headText(written.head)}`
      : 'Bring it back first, if you put it aside',
  );
}

/**
 * Takes back exactly what was applied. Later edits to other lines stay; later edits to the same lines refuse it. A
 * commit stays too, since it may have been pushed or built on.
 */
export async function undo(services: Services, id: string, caller: Caller, anyway: boolean): Promise<Receipt> {
  const job = services.store.jobs.get(id);
  const { receipt, contract, work } = job;
  requireUndoable(services, receipt);
  const place = await placeOf(services, contract.repo, caller);
  const unmeant = anyway ? null : placeDoubt(receipt, [receipt.written?.head], place, caller.by);
  const takeOut = async (changes: Change[]): Promise<Receipt> => {
    const parts = [{ id, undone: { head: place.head, files: changes.length } }];
    await deliver(services, { root: contract.repo, by: caller.by, parts, changes });
    return services.store.jobs.receipt(id);
  };

  // Files that are as the apply left them need no snapshot.
  const exact = reversed(work.applied);
  const undone = exact.length > 0 && !unmeant && (await takeOut(exact).catch(onConflict(null)));
  if (undone) return undone;

  const changes = await lacking(services, exact, await treeNow(services, contract)).catch((error: unknown) => {
    const reason = reasonOf(error);
    if (reason.code !== 'conflict') throw error;
    const remedy = 'No file was touched. Revert that edit first, or take the change out by hand.';
    throw unmeant ?? Fault.from({ ...reason, remedy });
  });
  if (changes.length === 0 && !anyway) throw nothingToUndo(job, place.head, caller.by);
  if (unmeant) throw unmeant;
  return takeOut(changes);
}
