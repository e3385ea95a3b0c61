import { expect, test } from 'vitest';
import { startRig } from '../controller/rig.ts';
import { block } from '../support/example.ts';
import { formattersPath } from '../support/formatters.ts';

const FILES = {
  'ruff.toml': '[format]\n',
  'fee.py': 'def fee(amount):\n    return 0\n',
  'check.py': 'from fee import fee\n\nassert fee(200) == 6\n',
};
const TASK = { objective: 'Make fee() 3 in 100.', checks: ['python3 check.py'] };
const RIGHT = block('fee.py', '    return 0', '    return amount*3//100');
const BROKEN = block('fee.py', '    return 0', '    a=3;b=100\n    return amount*a//c');

async function run(script, files = {}, task = {}) {
  const rig = await startRig(script, { files: { ...FILES, ...files } });
  const receipt = await rig.wait(await rig.submit({ ...TASK, ...task }, { search_path: await formattersPath() }));
  return { ...rig, receipt };
}

test('the formatted bytes are checked, verified and applied', async () => {
  const checks = [...TASK.checks, 'ruff format --check --no-cache fee.py'];
  const { receipt, events, decide, call, read } = await run([RIGHT], {}, { checks });
  expect(receipt).toMatchObject({ verification: 'passed', usage: { requests: 1 } });
  expect((await events(receipt, 'check')).map(({ phase }) => phase)).toEqual(['baseline', 'edit', 'replication']);
  expect((await events(receipt, 'note')).map(({ message }) => message)).toEqual(['Formatted fee.py with ruff.']);
  await decide(receipt);
  await call('apply', { id: receipt.id, by: { via: 'terminal' } });
  expect(read('fee.py')).toBe('def fee(amount):\n    return amount * 3 // 100\n');
});

test('the model goes on from its own text, and is told that text’s line numbers', async () => {
  const { receipt, model } = await run([BROKEN, block('fee.py', '    return amount*a//c', '    return amount*a//b')]);
  expect(receipt).toMatchObject({ verification: 'passed', usage: { requests: 2 } });
  expect(model.requests[1].body.messages.at(-1).content).toMatch(/fee\.py(", line |:)3\b/);
});

test('a further attempt starts from the formatted text, with its line numbers', async () => {
  const mend = block('fee.py', '    return amount * a // c', '    return amount * a // b');
  const { receipt, model } = await run([BROKEN, mend], {}, { limits: { requests: 1 } });
  expect(receipt.verification).toBe('passed');
  expect(model.requests[1].prompt).toContain('    b = 100\n');
  expect(model.requests[1].prompt).toMatch(/fee\.py(", line |:)4\b/);
});

test('format = [] turns it off', async () => {
  const { receipt, events } = await run([RIGHT], { '.understudy.toml': 'format = []' });
  expect(receipt.verification).toBe('passed');
  expect(await events(receipt, 'note')).toEqual([]);
});

test('a stated formatter that cannot start ends the job before any request', async () => {
  const { receipt, model } = await run([RIGHT], { '.understudy.toml': 'format = "no-such-formatter {}"' });
  expect(receipt.reason).toMatchObject({ code: 'no-formatter', blame: 'task' });
  expect(model.requests).toEqual([]);
});
