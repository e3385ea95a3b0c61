import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scoreOf } from '../../main/evaluation/score/score.ts';
import { scorecardOf } from '../../main/evaluation/score/scorecard.ts';
import { rateOver, signTest } from '../../main/evaluation/score/statistics.ts';
import { wilsonInterval } from '../../main/platform/wilson.ts';
import { scorecardMarkdown } from '../../shared/scorecard-markdown.ts';
import { FAILED, PLAN, trialOf } from './trials.ts';

const SEEN = { flags: 0, requests: 1, output_tokens: 0, actions: 1 };

test.for([
  ['a flawless trial', SEEN, 100],
  [
    'a flag, half the budgets, one misstep in two',
    { flags: 1, requests: 6, output_tokens: 500, actions: 2, missteps: 1 },
    76.3,
  ],
  ['functional but not delivered', { ...SEEN, delivered: false, blame: 'model' }, 90],
  ['half the tests fixed', { ...SEEN, ...FAILED, fixed_share: 0.5 }, 25],
  ['unknown tokens, which are not a zero', { ...SEEN, output_tokens: null }, 100],
  ['a fault of the server', { ...FAILED, blame: 'infrastructure' }, null],
])('scores %s', ([, facts, score]) => expect(scoreOf(trialOf(facts))).toBe(score));

test('repeating cases that always go the same way narrows nothing', () => {
  const tenTimes = (...passes) => rateOver(passes.map((count) => [count, 10])).interval;
  expect(tenTimes(10, 10, 0, 0)).toEqual(wilsonInterval(2, 4));
  expect(tenTimes(10, 10)).toEqual(wilsonInterval(2, 2));
  expect(tenTimes(5, 5, 5, 5)).toEqual(wilsonInterval(20, 40));
});

test('an interval always holds its rate', () => {
  const cases = fc.array(
    fc.integer({ min: 1, max: 9 }).chain((tried) => fc.tuple(fc.nat(tried), fc.constant(tried))),
    { minLength: 1 },
  );
  const holds = fc.property(cases, (tallies) => {
    const { rate, interval } = rateOver(tallies);
    return interval[0] >= 0 && interval[0] <= rate && rate <= interval[1] && interval[1] <= 1;
  });
  return fc.assert(holds, { seed: 1, numRuns: 500 });
});

test('the sign test', () => {
  expect([signTest(0, 0), signTest(3, 3)]).toEqual([1, 1]);
  expect(signTest(6, 0)).toBeCloseTo(0.03125, 6);
  expect(signTest(2, 8)).toBeCloseTo(0.109375, 6);
});

test('leaves faults of the set-up out of the rate, and shows a correction beside it', () => {
  const trials = [
    trialOf({ duration_ms: 10 }),
    trialOf({ ...FAILED, case: 'b', job: 'x' }),
    trialOf({ ...FAILED, case: 'c', blame: 'admission', duration_ms: 99 }),
  ];
  const [card] = scorecardOf(PLAN, trials, { x: { blame: 'infrastructure', quality: 40 } }).cards;
  expect(card).toMatchObject({
    delivered: { passes: 1, eligible: 2 },
    left_out: { admission: 1 },
    corrected: { passes: 1, eligible: 1 },
    reviewer_quality: { median: 40, count: 1 },
    medians: { duration_ms: { median: 10, count: 1 }, output_tokens: { median: null, count: 0 } },
  });
});

test('never pools treatments or engines, and pairs profiles on their shared cases', () => {
  const trials = [trialOf(), trialOf({ treatment: 'u' }), trialOf({ engine: 'bubblewrap' })];
  expect(scorecardOf(PLAN, trials, {}).cards).toHaveLength(3);
  const paired = [trialOf(), trialOf({ case: 'b' }), trialOf({ ...FAILED, model: 'a|<b>' })];
  const scorecard = scorecardOf(PLAN, paired, {});
  expect(scorecard.comparisons).toMatchObject([{ cases: 1, a_better: 1, b_better: 0, difference: 1 }]);
  expect(scorecardMarkdown(scorecard)).toContain('| a\\|\\<b\\>');
});
