import type { Parsed } from '../../shared/api.ts';
import type { Config } from '../../shared/config.ts';
import type { Qualification, Trial } from '../../shared/evaluation.ts';
import { refuse } from '../../shared/fault.ts';
import { plural } from '../../shared/format.ts';
import type { Campaigns } from './campaign/campaigns.ts';
import { readRecord } from './campaign/record.ts';
import { coverage } from './gate.ts';
import type { Lab } from './lab.ts';
import { isEligible } from './score/score.ts';
import { rateOver } from './score/statistics.ts';
import { readSuite } from './suites/suite.ts';

/** Trials that mostly could not be held qualify nobody. */
const LEAST_ELIGIBLE_SHARE = 0.9;

function passes(trials: Trial[], { least_rate, least_cases }: Config['qualification']): boolean {
  const eligible = trials.filter(({ blame }) => isEligible(blame));
  return (
    new Set(eligible.map((trial) => trial.case)).size >= least_cases &&
    eligible.length >= LEAST_ELIGIBLE_SHARE * trials.length &&
    eligible.filter(({ delivered }) => delivered).length >= least_rate * eligible.length
  );
}

/** Runs a suite on one profile, and binds the outcome to its treatment, and to each kind of task and sandbox that it held up in. */
export async function qualify(
  lab: Lab,
  campaigns: Campaigns,
  request: Parsed<'qualify'>,
  marks: Config['qualification'],
): Promise<Qualification> {
  const suite = await readSuite(request.suite, request.cases);
  if (suite.cases.length < marks.least_cases) {
    const cause = `A qualification needs at least ${plural(marks.least_cases, 'case')}, and this suite has ${suite.cases.length}.`;
    refuse('bad-suite', cause, 'Give it more, or lower qualification.least_cases in config.toml.');
  }
  const arm = await campaigns.armOf(await lab.resolve(request.model));
  const dir = campaigns.freeze({
    ...suite,
    arms: [arm],
    repeat: request.repeat,
    confirms: null,
  });
  campaigns.run(dir, request.search_path);
  const { planned, recorded, cards } = await campaigns.awaited(dir);

  if (recorded < planned) {
    refuse(
      'stopped',
      'The qualification was stopped, and an earlier one stands as it was.',
      'Run it again to its end.',
    );
  }
  const { trials } = readRecord(dir);
  const qualified = trials.every(({ treatment }) => treatment === arm.treatment) && passes(trials, marks);
  const covers = [...Map.groupBy(trials, (trial) => coverage(trial.kind, trial))].flatMap(([name, group]) =>
    passes(group, marks) ? name : [],
  );
  const delivered = rateOver(cards.flatMap((card) => Object.values(card.by.case)));
  return {
    model: arm.name,
    treatment: arm.treatment,
    qualified,
    delivered,
    covers: qualified ? covers : [],
    dir,
    at: Date.now(),
  };
}
