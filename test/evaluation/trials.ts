import { MEASURES } from '../../shared/evaluation.ts';

export const PLAN = {
  id: 'plan',
  created_at: 0,
  suite: { name: 'made-up', dir: '' },
  cases: [],
  arms: [],
  repeat: 1,
  confirms: null,
};

/** A delivered trial of which nothing was measured, but for `facts`. */
export function trialOf(facts = {}) {
  const unknown = Object.fromEntries(
    [...MEASURES, 'image', 'blame', 'reason', 'fixed_share', 'flags', 'score'].map((name) => [name, null]),
  );
  const cell = {
    suite: 'made-up',
    case: 'a',
    model: 'm',
    repetition: 1,
    job: 'j',
    treatment: 't',
    engine: 'docker',
    kind: 'fix',
  };
  return {
    ...cell,
    ...unknown,
    functional: true,
    delivered: true,
    request_budget: 10,
    output_budget: 1000,
    actions: 0,
    missteps: 0,
    ...facts,
  };
}

export const FAILED = { functional: false, delivered: false, blame: 'model' };
