import {
  type Card,
  type Comparison,
  type Judgement,
  MEASURES,
  type Plan,
  type Rate,
  type Scorecard,
  type Trial,
} from '../../../shared/evaluation.ts';
import { sum } from '../../platform/sum.ts';
import { isEligible } from './score.ts';
import { middleOf, rateOver, signTest, type Tally } from './statistics.ts';

export type Judgements = Record<string, Judgement>;

function tallies(
  trials: Trial[],
  by: keyof Card['by'],
  success: 'delivered' | 'functional' = 'delivered',
): Record<string, Tally> {
  const groups = Map.groupBy(trials, (trial) => String(trial[by]));
  return Object.fromEntries(
    [...groups].map(([name, group]) => [name, [group.filter((trial) => trial[success]).length, group.length]]),
  );
}

function rateOf(trials: Trial[], success: 'delivered' | 'functional'): Rate {
  return rateOver(Object.values(tallies(trials, 'case', success)));
}

function cardOf(trials: Trial[], judgements: Judgements): Card {
  const [{ model, treatment, engine }] = trials as [Trial];
  const eligible = trials.filter(({ blame }) => isEligible(blame));
  const leftOut = Map.groupBy(
    trials.filter(({ blame }) => !isEligible(blame)),
    ({ blame }) => blame,
  );
  const corrected = trials.filter(({ job, blame }) => isEligible(judgements[job]?.blame ?? blame));
  return {
    model,
    treatment,
    engine,
    functional: rateOf(eligible, 'functional'),
    delivered: rateOf(eligible, 'delivered'),
    unproved: eligible.filter((trial) => trial.unproved).length || undefined,
    left_out: Object.fromEntries([...leftOut].map(([blame, group]) => [blame, group.length])),
    score: middleOf(eligible.map(({ score }) => score)),
    medians: Object.fromEntries(
      MEASURES.map((name) => [name, middleOf(eligible.map((trial) => trial[name]))]),
    ) as Card['medians'],
    by: {
      suite: tallies(eligible, 'suite'),
      case: tallies(eligible, 'case'),
      repetition: tallies(eligible, 'repetition'),
    },
    corrected: trials.some(({ job }) => judgements[job]?.blame) ? rateOf(corrected, 'delivered') : null,
    reviewer_quality: middleOf(trials.map(({ job }) => judgements[job]?.quality)),
  };
}

export function compareCards(a: Card, b: Card): Comparison {
  const differences = Object.entries(a.by.case).flatMap(([name, [passes, eligible]]) => {
    const other = Object.hasOwn(b.by.case, name) ? b.by.case[name] : undefined;
    return other ? passes / eligible - other[0] / other[1] : [];
  });
  const [a_better, b_better] = [differences.filter((by) => by > 0).length, differences.filter((by) => by < 0).length];
  const difference = differences.length > 0 ? sum(differences) / differences.length : null;
  return {
    a: a.model,
    b: b.model,
    cases: differences.length,
    a_better,
    b_better,
    difference,
    p: signTest(a_better, b_better),
  };
}

/** Trials under different treatments or sandbox engines are never pooled, even when the profile's name is the same. */
export function scorecardOf(plan: Plan, trials: Trial[], judgements: Judgements): Scorecard {
  const groups = Map.groupBy(trials, ({ model, treatment, engine }) => JSON.stringify([model, treatment, engine]));
  const cards = [...groups.values()].map((group) => cardOf(group, judgements));
  return {
    campaign: plan.id,
    suite: plan.suite.name,
    confirms: plan.confirms,
    planned: plan.cases.length * plan.arms.length * plan.repeat,
    recorded: trials.length,
    cards,
    comparisons: cards.flatMap((a, index) =>
      cards.slice(index + 1).flatMap((b) => (a.model === b.model ? [] : compareCards(a, b))),
    ),
  };
}
