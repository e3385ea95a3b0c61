import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toArgv } from '../../main/config/command.ts';
import { BLANK, fieldsOf, looksLikeList, tasksOf } from '../../renderer/new-task/task-form.ts';
import { taskSchema } from '../../shared/task.ts';

test.each([
  ['Fix the fee\nAdd a test for tax\n', true],
  ['fix the fee\nadd a test for tax', true],
  ['- Fix the fee\n\n- [ ] add a test', true],
  ['1. Fix the fee\r\n2) Add a test', true],
  ['Fix the fee\n', false],
  ['Fix the fee, which is\ncharged twice.', false],
  ['Fix the fee.\n\nIt is charged twice.', false],
  ['Fix these\n- the fee\n- the tax', false],
  ['- Fix the fee\n  which is charged twice', false],
  ['Traceback (most recent call last):\nValueError', false],
])('takes %j for a list: %s', (text, isList) => expect(looksLikeList(text)).toBe(isList));

test('the same lines are one task or a task each, as the user says', () => {
  const objectives = (isList) =>
    tasksOf({ ...BLANK, objective: '- Fix it\n\n- Test it', isList }, []).map(({ objective }) => objective);
  expect([objectives(false), objectives(true)]).toEqual([['- Fix it\n\n- Test it'], ['Fix it', 'Test it']]);
});

test('checks are named only when they are not the suggested ones', () => {
  const named = (checks) => tasksOf({ ...BLANK, checks }, ['a', 'b'])[0].checks;
  expect([['a', 'b'], [' '], ['a'], ['a', 'b', '', 'c']].map(named)).toEqual([
    undefined,
    undefined,
    ['a'],
    ['a', 'b', 'c'],
  ]);
});

test('a job that is edited and left as it is makes the same task', async () => {
  const argv = fc.array(fc.string({ minLength: 1 }), { maxLength: 4 }).map((rest) => ['pytest', ...rest]);
  const property = fc.property(fc.array(argv, { minLength: 1, maxLength: 3 }), (checks) => {
    const task = taskSchema.parse({
      objective: 'Fix it.\nThen test it.',
      checks,
      write: ['a.py', 'src/**'],
      context: ['b.py'],
      targets: ['test_a'],
      files: { 'test_a.py': 'pass' },
      kind: 'fix',
      update_tests: true,
      name: 'first',
      limits: { attempts: 7 },
    });
    const again = tasksOf(fieldsOf({ task }, []), []).map((each) => taskSchema.parse(each));
    expect(again.map((each) => ({ ...each, checks: each.checks.map(toArgv) }))).toEqual([task]);
  });
  await fc.assert(property, { seed: 17, numRuns: 100 });
});
