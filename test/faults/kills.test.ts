import { expect, test } from 'vitest';
import { faultRun } from './fault-run.ts';

test.for([
  ['os', 10],
  ['docker', 4],
])('kills at random points lose, repeat and orphan nothing (%s)', { timeout: 300_000 }, async ([engine, kills]) => {
  const { landed } = await faultRun({ seed: 1, kills, engine });
  expect(Object.values(landed).reduce((sum, count) => sum + count)).toBe(kills);
});
