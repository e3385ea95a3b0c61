// Offers a verified fix without the hunks that nobody asked for, if the judge thinks as well of it so.
import type { Flag } from '../../../shared/evidence.ts';
import { withFlags } from '../../judge/evidence.ts';
import type { Verdict } from '../../judge/judge.ts';
import { countSideEffects, isNoWorse } from '../../judge/no-worse.ts';
import { readEdits } from '../../judge/reading/edits.ts';
import { withoutHunks } from '../../judge/reading/mutants.ts';
import type { Overlay } from '../../platform/tree.ts';
import type { Judged } from '../candidates.ts';
import type { RunningJob } from '../running-job.ts';
import type { Workbench } from '../workbench.ts';
import { type Piece, piecesOf } from './pieces.ts';
import { type Suspects, suspectsIn } from './suspects.ts';

const MAX_TRIES = 3;

const WHY: Record<keyof Suspects, string> = {
  debugging: 'which only added debug output',
  unrelated: 'which the task does not ask for and no check needs',
  harmful: 'which had a side effect and no check needs',
};

/** What to try leaving out, the most first. */
function proposalsOf({ debugging, unrelated, harmful }: Suspects): Piece[][] {
  const stray = [...debugging, ...unrelated];
  const safer = [stray, unrelated.length > 0 ? debugging : []].filter((pieces) => pieces.length > 0);
  return [...harmful.slice(0, MAX_TRIES - safer.length).map((piece) => [...stray, piece]), ...safer];
}

function without(overlay: Overlay, pieces: Piece[]): Overlay {
  const smaller = new Map(overlay);
  for (const [edit, group] of Map.groupBy(pieces, (piece) => piece.edit)) {
    const hunks = group.map(({ hunk }) => hunk);
    const mode = overlay.get(edit.path)?.mode ?? 'file';
    smaller.set(edit.path, { bytes: Buffer.from(withoutHunks(edit, hunks)), mode });
  }
  return smaller;
}

/** To name a file in `write` is to ask for a change in it. */
function emptiesNamedFile(pieces: Piece[], write: string[]): boolean {
  return [...Map.groupBy(pieces, ({ edit }) => edit)].some(
    ([{ path, hunks }, group]) => write.includes(path) && group.length === hunks.length,
  );
}

function isBetter(smaller: Verdict, whole: Verdict, mustCure: boolean): boolean {
  const cures = countSideEffects(smaller.evidence) < countSideEffects(whole.evidence);
  return isNoWorse(smaller, whole) && (cures || !mustCure);
}

function flagsOf(suspects: Suspects, pieces: Piece[], id: string): Flag[] {
  const flags = (['debugging', 'unrelated', 'harmful'] as const).flatMap((kind) =>
    suspects[kind]
      .filter((piece) => pieces.includes(piece))
      .map(({ edit: { path }, within }) => {
        const remedy = `\`understudy restore ${id}\` brings it back.`;
        const message = `Left out a change to \`${within?.now.name}\`, ${WHY[kind]}. ${remedy}`;
        return { code: 'trimmed', message, path, line: null };
      }),
  );
  return [...new Map(flags.map((flag) => [`${flag.path} ${flag.message}`, flag])).values()];
}

/**
 * Null where the whole is the one to offer. A revision always is, since a reviewer has asked for what is in it, and so
 * is a trial, which measures the model's own work.
 */
export async function trim(
  run: RunningJob,
  { judge, snapshot }: Workbench,
  { overlay, verdict: whole }: Judged,
  verify: (overlay: Overlay) => Promise<Judged>,
): Promise<Judged | null> {
  const { task, revises, trial } = run.job.contract;
  if (judge.kind !== 'fix' || whole.verification !== 'passed' || revises || trial) return null;
  const suspects = await suspectsIn({
    objective: task.objective,
    evidence: whole.evidence,
    pieces: await piecesOf(await readEdits(snapshot, overlay), judge.scope.isTest),
    executed: () => judge.executed(run.signal),
  });
  for (const pieces of proposalsOf(suspects).filter((each) => !emptiesNamedFile(each, task.write))) {
    const names = new Set(pieces.map(({ within }) => within?.now.name));
    run.emit({ type: 'note', message: `Trying a smaller patch, with less changed in ${[...names].join(', ')}.` });
    const rest = without(overlay, pieces);
    const smaller = (await judge.check(rest, run.signal)).green ? await verify(rest) : null;
    const mustCure = pieces.some((piece) => suspects.harmful.includes(piece));
    if (smaller && isBetter(smaller.verdict, whole, mustCure)) {
      const evidence = withFlags(smaller.verdict.evidence, flagsOf(suspects, pieces, run.id));
      return { ...smaller, verdict: { ...smaller.verdict, evidence } };
    }
    run.emit({ type: 'note', message: 'That is not as good, so those changes stay.' });
  }
  return null;
}
