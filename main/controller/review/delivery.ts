// What an apply, an undo, a commit or a branch leaves on record, whether it is recorded at once or after a crash.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Change } from '../../../shared/candidate.ts';
import { type Actor, type Committed, hasEnded, isAccepted, type Written } from '../../../shared/receipt.ts';
import type { Git } from '../../deliver/git.ts';
import { type Move, moveRef, recoverMoves } from '../../deliver/move.ts';
import type { Services } from '../../job/services.ts';

/** What became of one job. */
export interface Part {
  id: string;
  /** `undoable` is what an undo takes out. */
  applied?: { written: Written; undoable: Change[] };
  undone?: Written;
  committed?: Committed;
  branched?: Committed;
}

interface Outcome {
  key: string;
  by: Actor;
  parts: Part[];
}

interface Delivery {
  root: string;
  by: Actor;
  parts: Part[];
  /** To the working tree. */
  changes: Change[];
  moving?: { git: Git; move: Move };
  /** The last word, just before it can no longer be called off. */
  confirm?(): void;
}

export function scratchOf({ home }: Services): string {
  return join(home.dir, 'deliveries');
}

function record({ store, journal }: Services, { key, by, parts }: Outcome): void {
  const recordWrite = (id: string, integration: 'applied' | 'undone', written: Written): void => {
    const event = { type: 'integrated', integration, by, reason: null, written } as const;
    journal.move(id, { type: integration === 'applied' ? 'apply' : 'undo', written }, event);
  };
  if (store.setting('last_write') === key) return;
  journal.commit(() => {
    store.set('last_write', key);
    for (const { id, applied, undone, ...commits } of parts) {
      if (applied) {
        store.jobs.keep(id, { applied: applied.undoable });
        recordWrite(id, 'applied', applied.written);
      }
      if (undone) recordWrite(id, 'undone', undone);
      for (const type of ['committed', 'branched'] as const) {
        const made = commits[type];
        if (made) journal.move(id, { type, made }, { type, by, ...made });
      }
    }
  });
}

/** The files, git and the store change together or not at all. With a ref to move, that is the moment which decides. */
export async function deliver(services: Services, delivery: Delivery): Promise<void> {
  const { root, by, parts, changes, moving, confirm } = delivery;
  const outcome = { key: randomUUID(), by, parts };
  let forgetMove = (): void => {};
  await services.repos.write(root, changes, outcome.key, () => {
    confirm?.();
    if (moving) forgetMove = moveRef(moving.git, scratchOf(services), moving.move, outcome);
    else record(services, outcome);
  });
  if (moving) record(services, outcome);
  forgetMove();
}

/** Shows on the receipts of accepted jobs what is being done with them. */
export function showStep({ store, journal }: Services, ids: string[], step: string): void {
  for (const id of ids) if (isAccepted(store.jobs.receipt(id))) journal.move(id, { type: 'deliver', step });
}

export function clearSteps({ store, journal }: Services, ids: string[]): void {
  for (const receipt of ids.flatMap((id) => (store.jobs.has(id) ? store.jobs.receipt(id) : [])))
    if (hasEnded(receipt) && receipt.step !== null) journal.move(receipt.id, { type: 'deliver', step: null });
}

/** Records what git took before the last controller ended. It comes before the files' recovery, which then keeps them. */
export async function recoverDeliveries(services: Services): Promise<void> {
  await recoverMoves<Outcome>(scratchOf(services), (outcome) => record(services, outcome));
  clearSteps(services, services.store.jobs.deliveringIds());
}
