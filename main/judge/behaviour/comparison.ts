// What a green candidate's changed functions do, beside what they did: the same tests run on both, with hooks.
import type { Behaviour } from '../../../shared/behaviour.ts';
import type { Overlay } from '../../platform/tree.ts';
import { learnFiles, secretsOf } from '../../repo/secrets/survey.ts';
import type { Case } from '../case.ts';
import type { Examination } from '../examination.ts';
import { isCode } from '../reading/edits.ts';
import { changesBehaviour } from '../reading/meaning.ts';
import { testsOf } from '../runs/results.ts';
import { only } from '../sides.ts';
import { askedFor, confirmed, differs, type Pair, pairsOf } from './differences.ts';
import { Hooks } from './hooks.ts';
import { recorderOf } from './recorders/index.ts';
import { type Recording, record, type Take } from './recording.ts';
import { rolesOf } from './roles.ts';
import { changedCalls, leftOut, rangesOf } from './wording.ts';

const MOST_TESTS_AGAIN = 20;
const MOST_NAMED = 3;

export const NOTHING_COMPARED: Behaviour = { compared: 0, meant: [], side_effects: [], unexecuted: [], gaps: [] };

/** How the two versions' runs are fitted in. */
export interface Pace {
  /** For each of them. */
  limitMs: number;
  isSideBySide: boolean;
}

async function hook({ parts }: Examination): Promise<{ hooks: Hooks; gaps: string[] }> {
  const [hooks, unread] = [new Hooks(), [] as string[]];
  for (const { edit, side } of parts) {
    if (side !== 'code' || edit.after === null || !isCode(edit.path)) continue;
    const recorder = recorderOf(edit.path);
    if (recorder ? !(await hooks.add(edit, recorder)) : await changesBehaviour(edit)) unread.push(edit.path);
  }
  const more = unread.length > MOST_NAMED ? ` and ${unread.length - MOST_NAMED} more` : '';
  const gap = `Side effects were not looked for in ${unread.slice(0, MOST_NAMED).join(', ')}${more}: calls are compared in Python, JavaScript and TypeScript.`;
  return { hooks, gaps: unread.length > 0 ? [gap] : [] };
}

/** The old code gets the candidate's tests, so that new ones show what was meant, if they were seen to load there. */
function treesOf(
  overlay: Overlay,
  { parts, onOldCode }: Examination,
  hooks: Hooks,
  { visible }: Case,
): [old: Overlay, now: Overlay] {
  const withHooks = (tree: Overlay, texts: Map<string, string>): Overlay =>
    new Map([
      ...tree,
      ...Array.from(
        texts,
        ([path, text]) => [path, { bytes: Buffer.from(text), mode: overlay.get(path)?.mode ?? 'file' }] as const,
      ),
    ]);
  const wereRun = onOldCode && onOldCode !== visible.expectation.baseline && !onOldCode.buildFailed;
  const loads = wereRun && testsOf(onOldCode.checks).every(({ stage }) => stage === 'test');
  const testSide = loads ? parts.filter(({ side }) => side !== 'code') : [];
  return [withHooks(only(testSide, overlay), hooks.old), withHooks(overlay, hooks.now)];
}

export async function compareCalls(
  overlay: Overlay,
  first: Examination,
  context: Case,
  { limitMs, isSideBySide }: Pace,
  signal: AbortSignal,
): Promise<Behaviour> {
  const { task, snapshot } = context.setup;
  const { hooks, gaps } = await hook(first);
  if (hooks.now.size === 0) return { ...NOTHING_COMPARED, gaps };
  const [oldTree, newTree] = treesOf(overlay, first, hooks, context);

  async function recordBoth(
    seed: number,
    tests?: Take['tests'],
  ): Promise<{ pairs: Pair[]; now: Recording; wasCut: boolean }> {
    const on = (tree: Overlay): Promise<Recording> =>
      record(context, { overlay: tree, recorders: [...hooks.recorders], seed, limitMs, tests }, signal);
    const onNew = on(newTree);
    if (!isSideBySide) await onNew;
    const [now, old] = await Promise.all([onNew, hooks.old.size > 0 ? on(oldTree) : null]);
    return { pairs: pairsOf(old?.calls ?? [], now.calls), now, wasCut: now.wasCut || !!old?.wasCut };
  }

  const roles = rolesOf(first, context);
  const { pairs, now, wasCut } = await recordBoth(1);
  const compared = pairs.filter(({ after }) => roles.of(after.test));
  const { shown = [], others = [] } = Object.groupBy(compared.filter(differs), ({ after }) =>
    !after.neighbour && roles.of(after.test) === 'shows' ? 'shown' : 'others',
  );
  const written = first.edits.flatMap(({ hunks }) => hunks.flatMap(({ added }) => added)).join('');
  const isAskedFor = askedFor({ objective: task.objective, meant: shown, written });
  const suspects = others.filter((pair) => !isAskedFor(pair));

  const tests = roles.find(suspects.map(({ after }) => after.test))?.slice(0, MOST_TESTS_AGAIN);
  const again = new Map(
    (suspects.length > 0 ? (await recordBoth(2, tests)).pairs : []).map((pair) => [pair.key, pair]),
  );
  const sideEffects = suspects.flatMap((pair) => confirmed(pair, again.get(pair.key)) ?? []);

  // Where the hooks upset a test, or never ran, a line that was not reached may be reached without them.
  const statuses = new Set(first.run?.checks.map(({ result }) => result.exit_code));
  const isHeard = now.reached.size + now.calls.length > 0 || first.run?.checks.some(({ report }) => report);
  const isWhole = isHeard && now.statuses.length > 0 && now.statuses.every((status) => statuses.has(status));
  if (wasCut) gaps.push('The time for comparing calls ran out before the last tests.');
  else if (!isWhole) gaps.push('Not all tests ran as usual while their calls were recorded, so some may be missing.');

  const masker = (await secretsOf(snapshot)).masker.fork();
  const callers = roles.find([...shown, ...others].map(({ after }) => after.test)) ?? [];
  await learnFiles(masker, snapshot, new Set([...hooks.now.keys(), ...callers.flatMap(({ file }) => file ?? [])]));
  const meant = shown.length > 0 ? shown : others.filter(isAskedFor);
  const more = { meant: leftOut(meant), side_effects: leftOut(sideEffects) };
  return {
    compared: compared.length,
    meant: changedCalls(meant, hooks.subjects, masker),
    side_effects: changedCalls(sideEffects, hooks.subjects, masker),
    more: more.meant + more.side_effects > 0 ? more : undefined,
    unexecuted: isWhole ? rangesOf(hooks.statements.filter((_, id) => !now.reached.has(id))) : [],
    gaps,
  };
}
