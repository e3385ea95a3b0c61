import { expect, test } from 'vitest';
import { block, play } from './harness.ts';

const files = { 'a.py': 'one\ntwo\n' };
const FIX = block('a.py', 'one', 'rough');
const EFFECT = { call: 'f(2)', before: '4', after: '5' };
const sideEffects = (changed) => (changed['a.py'].includes('rough') ? [EFFECT] : []);
const textOf = ({ outcome }) => outcome.overlay.get('a.py').bytes.toString();

test('the model is shown a side effect with both results, and its better work is kept', async () => {
  const run = await play({ files, sideEffects, replies: [FIX, block('a.py', 'rough', 'careful')] });
  expect(run.prompts[1].messages.at(-1).content).toContain('f(2)\n  before: 4\n  now: 5');
  expect(textOf(run)).toBe('careful\ntwo\n');
});

test.each([
  ['stands by it', 'DONE'],
  ['breaks the checks', block('a.py', 'rough', 'red')],
  ['changes something else', block('a.py', 'two', 'three')],
  ['is cut off', { text: block('a.py', 'rough', 'careful'), end: 'length' }],
  ['cannot be asked', undefined],
])('it is asked once, and the first work stays when it %s', async (_, answer) => {
  const green = (changed) => !changed['a.py'].includes('red');
  const run = await play({ files, sideEffects, green, replies: [FIX, answer, 'never asked for'] });
  expect(run.prompts).toHaveLength(2);
  expect(run.outcome).toMatchObject({ done: true, leftOut: [] });
  expect(textOf(run)).toBe('rough\ntwo\n');
});

test('work with no side effect costs no request', async () => {
  expect((await play({ files, sideEffects, replies: [block('a.py', 'one', 'careful')] })).prompts).toHaveLength(1);
});
