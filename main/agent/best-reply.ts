// Of several replies to one prompt, the one to go on with. Each is tried on a copy of the files.
import type { Reply } from '../models/model.ts';
import type { Overlay, Snapshot } from '../platform/tree.ts';
import { editsBetween, linesOf } from '../repo/lines.ts';
import { isLook } from './action.ts';
import type { Attempt } from './attempt.ts';
import type { Exchange } from './exchange.ts';
import { completes, finishes } from './round.ts';
import type { Tries } from './tries.ts';

const NOTHING = Buffer.alloc(0);

interface Trial {
  reply: Reply;
  isDone: boolean;
  distance: number;
  changedLines: number;
}

async function changedLinesOf(snapshot: Snapshot, overlay: Overlay): Promise<number> {
  let count = 0;
  for (const [path, file] of overlay) {
    const before = snapshot.files.has(path) ? await snapshot.read(path) : NOTHING;
    for (const { start, end, lines } of editsBetween(linesOf(before), linesOf(file?.bytes ?? NOTHING))) {
      count += end - start + lines.length;
    }
  }
  return count;
}

/** Null for a reply that changes nothing, or that cannot be tried aside: a command would leave its mark on the shell. */
async function tryAside(reply: Reply, attempt: Attempt, exchange: Exchange, tries: Tries): Promise<Trial | null> {
  const turn = exchange.read(reply);
  if (reply.end !== 'stop' || turn.steps.some(({ action }) => action.name === 'run' || isLook(action))) return null;
  const { toolbox, workspace } = exchange.aside();
  const effects = await toolbox.run(turn.steps);
  if (effects.changed.length === 0) return null;
  const feedback = await tries.preview(workspace);
  return {
    reply,
    isDone: completes({ effects, feedback, finishes: finishes(turn, effects) }, attempt),
    distance: feedback.distance,
    changedLines: await changedLinesOf(attempt.snapshot, workspace.overlay),
  };
}

/**
 * The smallest that completes the work. If none does, the nearest to green; but a first reply that looks round is not
 * put aside for another's guess.
 */
export async function bestReply(
  [first, ...others]: [Reply, ...Reply[]],
  attempt: Attempt,
  exchange: Exchange,
  tries: Tries,
): Promise<Reply> {
  if (others.length === 0) return first;
  const trials: Trial[] = [];
  for (const reply of [first, ...others]) {
    const trial = await tryAside(reply, attempt, exchange, tries);
    if (trial) trials.push(trial);
  }
  const [best] = trials.toSorted(
    (a, b) =>
      Number(b.isDone) - Number(a.isDone) ||
      a.distance - b.distance ||
      (a.isDone ? a.changedLines - b.changedLines : 0),
  );
  const isFirstTried = trials[0]?.reply === first;
  const reply = best && (best.isDone || isFirstTried) ? best.reply : first;
  const message = `Of ${others.length + 1} replies sampled side by side, number ${[first, ...others].indexOf(reply) + 1} is taken.`;
  attempt.emit({ type: 'note', message });
  return reply;
}
