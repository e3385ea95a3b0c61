// What a green candidate's changed functions do, beside what they did: the same tests run on both, with hooks.
import type { Behaviour } from '../../../shared/behaviour.ts';
import type { Overlay } from '../../platform/tree.ts';
import { learnFiles, secretsOf } from '../../repo/secrets/survey.ts';
import type { Case } from '../case.ts';
import type { Examination } from '../examination.ts';
import { testsOf } from '../runs/results.ts';
import { listNames } from '../runs/wording.ts';
import { only } from '../sides.ts';
import { askedFor, confirmed, differs, type Pair, pairsOf } from './differences.ts';
import { Hooks } from './hooks.ts';
import type { Pace } from './pace.ts';
import { FIRST_SEED, type Recording, record, type Take } from './recording.ts';
import { rolesOf } from './roles.ts';
import { changedCalls, leftOut, rangesOf } from './wording.ts';

const MOST_TESTS_AGAIN = 20;
const MOST_NAMED = 3;

export const NOTHING_COMPARED: Behaviour = { compared: 0, meant: [], side_effects: [], unexecuted: [], gaps: [] };

export type Compared = Behaviour & { wasRecorded?: true };

interface Recorded {
  pairs: Pair[];
  now: Recording;
  wasCut: boolean;
}

/** The old code gets the candidate's tests, so that new ones show what was meant, if they were seen to load there. */
function oldCodeOf(overlay: Overlay, { parts, onOldCode }: Examination, { visible }: Case): Overlay {
  const wereRun = onOldCode && onOldCode !== visible.expectation.baseline && !onOldCode.buildFailed;
  const loads = wereRun && testsOf(onOldCode.checks).every(({ stage }) => stage === 'test');
  return only(loads ? parts.filter(({ side }) => side !== 'code') : [], overlay);
}

/** Says which files were not looked at, if any. */
function gapsOf({ unread }: Hooks): string[] {
  const why = 'calls are compared in Python, JavaScript and TypeScript';
  return unread.length > 0 ? [`Side effects were not looked for in ${listNames(unread, MOST_NAMED)}: ${why}.`] : [];
}

export async function compareCalls(
  overlay: Overlay,
  first: Examination,
  context: Case,
  { limitMs, isSideBySide }: Pace,
  signal: AbortSignal,
): Promise<Compared> {
  const { task, snapshot } = context.setup;
  const hooks = await Hooks.of(first.parts, overlay);
  const gaps = gapsOf(hooks);
  if (hooks.now.size === 0) return { ...NOTHING_COMPARED, gaps };
  const oldCode = oldCodeOf(overlay, first, context);

  async function recordBoth(take: Pick<Take, 'seed' | 'tests'>, early?: Examination['recording']): Promise<Recorded> {
    const on = (tree: Overlay, hooked: Overlay): Promise<Recording> =>
      record(context, { ...take, overlay: new Map([...tree, ...hooked]), recorders: hooks.recorders, limitMs }, signal);
    const onNew = Promise.resolve(early).then((recording) => recording ?? on(overlay, hooks.now));
    if (!isSideBySide) await onNew;
    const [now, old] = await Promise.all([onNew, hooks.old.size > 0 ? on(oldCode, hooks.old) : null]);
    return { pairs: pairsOf(old?.calls ?? [], now.calls), now, wasCut: now.wasCut || !!old?.wasCut };
  }

  const roles = rolesOf(first, context);
  const { pairs, now, wasCut } = await recordBoth({ seed: FIRST_SEED }, first.recording);
  const compared = pairs.filter(({ after }) => roles.of(after.test));
  const { shown = [], others = [] } = Object.groupBy(compared.filter(differs), ({ after }) =>
    !after.neighbour && roles.of(after.test) === 'shows' ? 'shown' : 'others',
  );
  const written = first.edits.flatMap(({ hunks }) => hunks.flatMap(({ added }) => added)).join('');
  const isAskedFor = askedFor({ objective: task.objective, meant: shown, written });
  const suspects = others.filter((pair) => !isAskedFor(pair));

  const tests = roles.find(suspects.map(({ after }) => after.test))?.slice(0, MOST_TESTS_AGAIN);
  const again = new Map(
    (suspects.length > 0 ? (await recordBoth({ seed: FIRST_SEED + 1, tests })).pairs : []).map((pair) => [pair.key, pair]),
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
    wasRecorded: true,
    compared: compared.length,
    meant: changedCalls(meant, hooks.subjects, masker),
    side_effects: changedCalls(sideEffects, hooks.subjects, masker),
    more: more.meant + more.side_effects > 0 ? more : undefined,
    unexecuted: isWhole ? rangesOf(hooks.statements.filter((_, id) => !now.reached.has(id))) : [],
    gaps,
  };
}
