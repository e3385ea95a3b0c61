import { expect, test } from 'vitest';
import { startRig } from '../controller/rig.ts';
import { FIX, WRONG_FIX } from '../support/example.ts';
import { OS_SANDBOX } from '../support/user.ts';
import { exampleSuite } from './cases.ts';

const REQUIRED = { config: '[qualification]\nrequired = true\nleast_cases = 1' };

test('a qualification admits its own treatment and kind of task, and no other', async () => {
  const { call, run, model } = await startRig([FIX], REQUIRED);
  const outcome = await call('qualify', { model: 'scripted', suite: exampleSuite('a') });
  expect(outcome).toMatchObject({ qualified: true, covers: [`fix in ${OS_SANDBOX}`] });
  expect(await run()).toMatchObject({ verification: 'passed', qualified: true });
  expect((await run({ checks: ['true'], kind: 'refactor' })).reason.code).toBe('not-qualified');

  model.facts.digest = 'ab'.repeat(32);
  expect(await run()).toMatchObject({ execution: 'refused', qualified: false, usage: { requests: 0 } });
  expect(await call('qualifications')).toMatchObject([{ model: 'scripted', current: false }]);
});

test('a failed qualification admits nothing, and an approval only its own job', async () => {
  const { call, run, wait } = await startRig([WRONG_FIX, FIX], REQUIRED);
  expect((await call('qualify', { model: 'scripted', suite: exampleSuite('a') })).qualified).toBe(false);
  const refused = await run();
  expect(await wait(await call('approve', refused))).toMatchObject({
    id: refused.id,
    verification: 'passed',
    review: 'pending',
    qualified: false,
  });
  expect((await run()).reason.code).toBe('not-qualified');
  await expect(call('approve', refused)).rejects.toThrow('not held back');
});

test('a handful of cases qualifies nobody', async () => {
  const { call } = await startRig([FIX]);
  await expect(call('qualify', { model: 'scripted', suite: exampleSuite('a') })).rejects.toThrow('at least 10 cases');
});

test('a qualification that is stopped leaves the earlier one standing', async () => {
  const { call, model } = await startRig([FIX], REQUIRED);
  const request = { model: 'scripted', suite: exampleSuite('a') };
  await call('qualify', request);
  const again = expect(call('qualify', { ...request, repeat: 5 })).rejects.toThrow('was stopped');
  await model.request(1);
  await call('stopCampaign', (await call('campaigns'))[0]);
  await again;
  expect(await call('qualifications')).toMatchObject([{ qualified: true }]);
});

test('Strata is sent no code before its probe has passed, and writes none before it is qualified', async () => {
  let callsTools = false;
  const script = ({ prompt, body }) => {
    if (prompt.includes('Count from')) return { text: '1 2 3', fault: 'stall' };
    if (body.messages.at(-1).role === 'tool') return body.messages.at(-1).content;
    return callsTools && prompt.includes('garden')
      ? { calls: [{ name: 'look_up', arguments: { door: 'garden' } }] }
      : FIX;
  };
  const { call, run, model } = await startRig(script, {
    config: '[qualification]\nleast_cases = 1',
    profile: { backend: 'strata', context: 8192 },
  });
  model.facts.routes['/version'] = { version: '1.0' };
  const request = { model: 'scripted', suite: exampleSuite('a') };

  const refused = await run();
  expect(refused.reason.code).toBe('strata-disabled');
  await expect(call('approve', refused)).rejects.toThrow('not held back');
  await expect(call('qualify', request)).rejects.toThrow('The tool was not called');
  expect(model.requests.filter(({ prompt }) => prompt.includes('clock.py'))).toEqual([]);
  callsTools = true;
  expect((await call('qualify', request)).qualified).toBe(true);
  expect((await run()).verification).toBe('passed');
});

test('tuning proposes a setting only when it also wins on the other cases, and changes nothing', async () => {
  let winsOn = /Case [ab]/;
  const script = ({ body, prompt }) => (body.options.num_predict > 1000 && winsOn.test(prompt) ? FIX : WRONG_FIX);
  const { call } = await startRig(script, { profile: { max_output: 1000, reasoning_effort: 'off' } });
  const request = { model: 'scripted', suite: exampleSuite('a', 'b') };

  expect((await call('tune', request)).proposal).toEqual({ max_output: 2000 });
  winsOn = /Case a/;
  expect(await call('tune', request)).toMatchObject({ proposal: null, confirmation: { recorded: 2 } });
  expect(await call('qualifications')).toEqual([]);
});
