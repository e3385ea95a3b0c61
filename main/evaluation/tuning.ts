import type { Parsed } from '../../shared/api.ts';
import type { Arm, Card, Scorecard, Tuning } from '../../shared/evaluation.ts';
import { outsideExecutorOf } from '../../shared/executors.ts';
import { refuse } from '../../shared/fault.ts';
import type { Profile } from '../../shared/models.ts';
import type { Campaigns } from './campaign/campaigns.ts';
import type { Lab } from './lab.ts';
import { compareCards } from './score/scorecard.ts';
import { readSuite } from './suites/suite.ts';

/** The rest of the time is for the confirmation. */
const SEARCH_SHARE = 0.7;

/** One setting at a time, so that the winner says which setting mattered. */
function variations({ backend, edit_form, executor, context, max_output }: Profile): Partial<Profile>[] {
  const longer = Math.min(2 * max_output, Math.floor(context * 0.6));
  const budgets =
    backend === 'embedded' || backend === 'llama.cpp' ? [{ reasoning_budget: Math.floor(max_output / 4) }] : [];
  const form = edit_form === 'auto' || edit_form === 'blocks' ? 'tools' : 'blocks';
  return [
    ...(outsideExecutorOf({ executor }) ? [] : [{ edit_form: form } as const]),
    ...(longer > max_output ? [{ max_output: longer }] : []),
    ...budgets,
    { reasoning_effort: 'off' },
  ];
}

function cardFor({ cards }: Scorecard, { name }: Arm): Card | undefined {
  return cards.find(({ model }) => model === name);
}

/** How much more often `arm` delivered than `own`, on the cases that both were tried on. */
function lead(scorecard: Scorecard, arm: Arm, own: Arm): number {
  const [card, ownCard] = [cardFor(scorecard, arm), cardFor(scorecard, own)];
  return (card && ownCard && compareCards(card, ownCard).difference) || 0;
}

/** Tries other settings on every second case, and the winner against the profile's own on the others. */
export async function tune(lab: Lab, campaigns: Campaigns, request: Parsed<'tune'>): Promise<Tuning> {
  const deadline = Date.now() + request.minutes * 60_000;
  const { suite, cases } = await readSuite(request.suite, request.cases);
  if (cases.length < 2) refuse('bad-suite', 'Tuning needs at least two cases.', 'Give it more.');
  const own = await campaigns.armOf(await lab.resolve(request.model));

  const changes = new Map<Arm, Partial<Profile>>();
  for (const change of variations(own.profile)) {
    // A setting that the model cannot take, such as tools for one without them, is refused here and not tried.
    const arm = await campaigns
      .armOf({ ...own.profile, ...change }, Object.entries(change).flat().join(' = '))
      .catch(() => null);
    if (arm && arm.treatment !== own.treatment) changes.set(arm, change);
  }

  const runHalf = async (half: number, arms: Arm[], ms: number, confirms: string | null): Promise<Scorecard> => {
    const dir = campaigns.freeze({
      suite,
      cases: cases.filter((_, index) => index % 2 === half),
      arms,
      repeat: 1,
      confirms,
    });
    const timer = setTimeout(() => campaigns.stop(dir), ms);
    campaigns.run(dir, request.search_path);
    return campaigns.awaited(dir).finally(() => clearTimeout(timer));
  };
  const tried = await runHalf(0, [own, ...changes.keys()], SEARCH_SHARE * (deadline - Date.now()), null);
  const [winner] = [...changes.keys()]
    .filter((arm) => lead(tried, arm, own) > 0)
    .sort((a, b) => lead(tried, b, own) - lead(tried, a, own));
  if (!winner) return { tried, confirmation: null, proposal: null };

  const confirmation = await runHalf(1, [own, winner], deadline - Date.now(), tried.campaign);
  return { tried, confirmation, proposal: lead(confirmation, winner, own) > 0 ? (changes.get(winner) ?? null) : null };
}
