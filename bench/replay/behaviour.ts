// What the comparison of calls said of right commits and of wrong patches, and what it cost.
import type { ChangedCall } from '../../shared/behaviour.ts';
import { readMutants } from './mutants.ts';
import { isWhole, type Result, share, table } from './results.ts';

const callsIn = ({ behaviour }: Result): ChangedCall[] => behaviour?.side_effects ?? [];
const textOf = ({ call, before, after }: ChangedCall): string => `${call}: ${before} → ${after}`;
const isFlagged = (result: Result): boolean => callsIn(result).length > 0;
const wasCut = ({ behaviour }: Result): boolean => !!behaviour?.gaps.some((gap) => gap.includes('ran out'));
const wasJudged = ({ review }: Result): boolean => review === 'pending';

function median(values: number[]): string {
  return values.toSorted((a, b) => a - b)[values.length >> 1]?.toFixed(2) ?? '-';
}

export function lineOnBehaviour(result: Result): string {
  return `${isFlagged(result) ? 'FLAG' : '    '} ${result.id}  ${result.verification}  ${result.seconds} s`;
}

function listFlagged(results: Result[]): string[] {
  return results
    .filter(isFlagged)
    .map((result) => [`${result.id}  ${result.subject}`, ...callsIn(result).map(textOf)].join('\n    '));
}

function reportOnRight(results: Result[]): string[] {
  const inRuns = (ms: (cost: Result['cost']) => number) => (group: Result[]) =>
    median(group.flatMap(({ cost }) => (cost ? ms(cost) / cost.run_ms : [])));
  const judged = results.filter(wasJudged);
  const columns = {
    Flagged: (group: Result[]) => share(group, isFlagged),
    'With calls compared': (group: Result[]) => share(group, ({ behaviour }) => behaviour?.compared > 0),
    'Cut short': (group: Result[]) => share(group, wasCut),
    'Runs added to the job': inRuns(({ waited_ms, slowed_ms }) => waited_ms + slowed_ms),
    'Runs that the verdict waited': inRuns(({ waited_ms }) => waited_ms),
  };
  const others = results.filter((result) => !wasJudged(result)).map(({ id }) => id);
  return [...listFlagged(judged), table(judged, 'project', columns), `Never in review: ${others.join(', ') || 'none'}`];
}

export function reportOnBehaviour(results: Result[]): string {
  const mutants = new Map(readMutants().map((mutant) => [mutant.id, mutant]));
  const right = results.filter(({ id }) => !mutants.has(id));
  const wrong = results.flatMap((result) => (mutants.has(result.id) ? { ...mutants.get(result.id), ...result } : []));
  type Wrong = (typeof wrong)[number];
  // A flag that the right commit gets too says nothing of the mutation.
  const isCaught = (result: Wrong): boolean => {
    const inherited = right.filter(({ commit }) => commit === result.commit).flatMap(callsIn);
    return callsIn(result).some((call) => !inherited.map(textOf).includes(textOf(call)));
  };
  const isUnexecuted = ({ behaviour, path, line }: Wrong): boolean =>
    !!behaviour?.unexecuted.some((lines) => lines.path === path && lines.from <= line && line <= lines.to);
  const columns = {
    'Flagged for the mutation': (group: Wrong[]) => share(group, isCaught),
    'Else its line is named as unexecuted': (group: Wrong[]) =>
      share(group, (result) => !isCaught(result) && isUnexecuted(result)),
    'Cut short': (group: Wrong[]) => share(group, wasCut),
    'Reached review whole': (group: Wrong[]) => share(group, isWhole),
  };
  return [
    'Right commits',
    ...reportOnRight(right),
    'Wrong patches',
    ...listFlagged(wrong.filter(isCaught)),
    table(wrong, 'operator', columns),
    table(wrong, 'project', columns),
  ].join('\n\n');
}
