// Differences in the few words that a reviewer, a model and a receipt get.
import type { Behaviour, ChangedCall } from '../../../shared/behaviour.ts';
import { type Flag, SIDE_EFFECT } from '../../../shared/evidence.ts';
import type { Masker } from '../../repo/secrets/masker.ts';
import { outcomeOf, type Pair } from './differences.ts';
import type { Statement, Subject } from './hooks.ts';

const MOST_CALLS = 5;
const LONGEST = 200;
const LONGEST_RECEIVER = 80;
const LEAD_IN = 40;

function clipped(text: string, from = 0, length = LONGEST): string {
  const part = text.slice(from, from + length).toWellFormed();
  return `${from > 0 ? '…' : ''}${part}${from + length < text.length ? '…' : ''}`;
}

function distinctOf(pairs: Pair[]): Pair[] {
  return [...new Map(pairs.map((pair) => [[pair.after.id, pair.after.self, pair.after.args].join(), pair])).values()];
}

/** How many calls `changedCalls` does not list. */
export function leftOut(pairs: Pair[]): number {
  return distinctOf(pairs).length - fewOf(pairs).length;
}

/** The shortest call of each function first, and no call twice. */
function fewOf(pairs: Pair[]): Pair[] {
  const sizeOf = ({ after }: Pair): number => (after.neighbour ? 1e6 : 0) + `${after.self}${after.args}`.length;
  const groups = Map.groupBy(
    distinctOf(pairs).sort((a, b) => sizeOf(a) - sizeOf(b)),
    ({ after }) => after.id,
  );
  return [0, 1].flatMap((turn) => [...groups.values()].flatMap((group) => group[turn] ?? [])).slice(0, MOST_CALLS);
}

/** Masked before they are cut, since a part of a secret would escape its mask. */
export function changedCalls(pairs: Pair[], subjects: Subject[], masker: Masker): ChangedCall[] {
  return fewOf(pairs).flatMap((pair) => {
    const { id, self, args, test, neighbour } = pair.after;
    const subject = subjects[id];
    if (!subject) return [];
    const [before, after] = (['before', 'after'] as const).map((side) =>
      masker.mask(pair.steady?.[side] ?? outcomeOf(pair[side])),
    ) as [string, string];
    let common = 0;
    while (common < before.length && before[common] === after[common]) common++;
    const from = common > LONGEST - LEAD_IN ? common - LEAD_IN : 0;
    const receiver = self ? `${clipped(masker.mask(self), 0, LONGEST_RECEIVER)}.` : '';
    return {
      call: `${receiver}${subject.name}(${clipped(masker.mask(args))})`,
      before: clipped(before, from),
      after: clipped(after, from),
      path: subject.path,
      line: subject.line,
      test: neighbour || !test ? null : masker.mask(test),
    };
  });
}

export function sideEffectFlag({ call, before, after, path, line }: ChangedCall): Flag {
  return { code: SIDE_EFFECT, message: `Side effect: ${call} was ${before}, and is now ${after}.`, path, line };
}

export function rangesOf(statements: Statement[]): Behaviour['unexecuted'] {
  const ranges: Behaviour['unexecuted'] = [];
  for (const [path, own] of Map.groupBy(statements, ({ path }) => path)) {
    for (const line of own.flatMap(({ lines }) => lines).sort((a, b) => a - b)) {
      const last = ranges.at(-1);
      if (last?.path === path && last.to === line - 1) last.to = line;
      else ranges.push({ path, from: line, to: line });
    }
  }
  return ranges;
}
