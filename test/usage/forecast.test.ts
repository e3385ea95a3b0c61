import { expect, test } from 'vitest';
import { wilsonInterval } from '../../main/platform/wilson.ts';
import { forecastText } from '../../shared/forecast.ts';
import { EVALUATION_CLIENT } from '../../shared/receipt.ts';
import { startRig } from '../controller/rig.ts';
import { block, FIX, FIXED_LINE, WRONG_FIX } from '../support/example.ts';

test.each([
  [8, 10, 0.4902, 0.9433],
  [0, 5, 0, 0.4345],
  [1, 1, 0.2065, 1],
])('the interval for %i of %i', (successes, trials, low, high) => {
  expect(wilsonInterval(successes, trials)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test("counts the profile's fair tries, and a repaired job as none of its successes", async () => {
  let reply = FIX;
  const rig = await startRig(() => reply);
  const empty = await rig.call('forecast');
  expect(empty).toMatchObject({ model: 'scripted', samples: 0, chance: null, interval: null, expected_ms: null });
  expect(forecastText(empty)).toBe('No forecast: scripted has no history of jobs on this machine.');

  await rig.run();
  const repaired = await rig.run();
  const patch = Buffer.from(await rig.call('patch', { id: repaired.id }), 'base64').toString();
  expect((await rig.decide(repaired, { decision: 'repair', patch })).error).toBeNull();
  await rig.wait(await rig.submit({}, { by: { via: 'script', client: EVALUATION_CLIENT } }));
  expect((await rig.run({ checks: ['no-such-program'] }).catch(() => null))?.verification).not.toBe('passed');
  reply = WRONG_FIX;
  await rig.run({ limits: { attempts: 1, requests: 1 } });

  const forecast = await rig.call('forecast', { kind: 'fix', repo: rig.repo });
  expect(forecast).toMatchObject({ samples: 3, verified: 1, chance: 1 / 3 });
  expect(forecast.expected_ms).toBeGreaterThan(0);
  expect(forecastText(forecast)).toContain('1 of 3 fix jobs verified (33%; the chance is 6% to 79% at 95% confidence)');
  expect(await rig.call('forecast', { kind: 'tests' })).toMatchObject({ samples: 0 });
  expect(await rig.call('forecast', { model: 'other' })).toMatchObject({ samples: 0 });
  await expect(rig.call('forecast', { model: 'scriptd' })).rejects.toMatchObject({ reason: { code: 'unknown-model' } });

  rig.user.configure(rig.model.profile('scripted').replace(rig.model.model, 'newer-weights'));
  expect(await rig.call('forecast', { model: 'scripted' })).toMatchObject({ samples: 0 });
});

test('a job that another profile had to take over is a failure of the first', async () => {
  const rig = await startRig([WRONG_FIX, block('clock.py', '        return None', `        ${FIXED_LINE}`)]);
  const job = await rig.run({ ladder: ['other'], limits: { attempts: 1, requests: 1 } });
  expect(job).toMatchObject({ verification: 'passed', model: { name: 'other' } });
  expect(await rig.call('forecast')).toMatchObject({ samples: 1, verified: 0 });
  expect(await rig.call('forecast', { model: 'other' })).toMatchObject({ samples: 0 });
  expect((await rig.call('usage')).by.model.map(({ key }) => key).sort()).toEqual(['other', 'scripted']);
});
