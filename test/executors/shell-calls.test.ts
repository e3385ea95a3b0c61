import { expect, test } from 'vitest';
import { ShellCalls } from '../../main/executors/shell-calls.ts';

test.each([
  ['npm test', true],
  ['cd /work && npm "test" 2>&1', true],
  ['cd /work/app && npm test', true],
  ['cd /workshop && npm test', false],
  ['npm test -- --update', false],
  ['npm test; rm a', false],
  ['npm test | tail', false],
  ['npm test\nrm a', false],
  ['', false],
  [['npm', 'test'], false],
])('the shell command %j is the check: %s', (command, isCheck) => {
  const calls = new ShellCalls([['npm', 'test']], '/work');
  const { name } = calls.translate({ id: 'a', name: 'execute_bash', arguments: JSON.stringify({ command }) });
  expect([name === 'check', calls.refusalOf('a') === null]).toEqual([isCheck, isCheck]);
});
