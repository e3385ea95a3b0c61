import type { Parsed } from '../../shared/api.ts';
import type { Qualification, Trial } from '../../shared/evaluation.ts';
import type { Campaigns } from './campaign/campaigns.ts';
import { readRecord } from './campaign/record.ts';
import { coverage } from './gate.ts';
import type { Lab } from './lab.ts';
import { isEligible } from './score/score.ts';
import { rateOver } from './score/statistics.ts';
import { readSuite } from './suites/suite.ts';

/** A few lucky trials qualify nobody, and neither do trials that mostly could not be held. */
const LEAST_ELIGIBLE_SHARE = 0.9;

function passes(trials: Trial[], leastRate: number): boolean {
  const eligible = trials.filter(({ blame }) => isEligible(blame));
  return (
    eligible.length >= LEAST_ELIGIBLE_SHARE * trials.length &&
    eligible.filter(({ delivered }) => delivered).length >= leastRate * eligible.length
  );
}

/** Runs a suite on one profile, and binds the outcome to its treatment, and to each kind of task and sandbox that it held up in. */
export async function qualify(
  lab: Lab,
  campaigns: Campaigns,
  request: Parsed<'qualify'>,
  leastRate: number,
): Promise<Qualification> {
  const arm = await campaigns.armOf(await lab.resolve(request.model));
  const dir = campaigns.freeze({
    ...(await readSuite(request.suite, request.cases)),
    arms: [arm],
    repeat: request.repeat,
    confirms: null,
  });
  campaigns.run(dir, request.search_path);
  const { planned, recorded, cards } = await campaigns.awaited(dir);

  const { trials } = readRecord(dir);
  const qualified =
    recorded === planned && trials.every(({ treatment }) => treatment === arm.treatment) && passes(trials, leastRate);
  const covers = [...Map.groupBy(trials, (trial) => coverage(trial.kind, trial))].flatMap(([name, group]) =>
    passes(group, leastRate) ? name : [],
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
