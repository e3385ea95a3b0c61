import { beforeAll, describe, expect, test } from 'vitest';
import { type Bench, judgeOf } from './support.ts';

const WRONG = 'export const fee = (amount) => amount / 100;\n';
const RIGHT = 'export const fee = (amount) => (amount * 3) / 100;\n';
const TESTS = `import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { fee } from './fee.js';

describe('fee', () => {
  it('is free for nothing', () => assert.equal(fee(0), 0));
  it('is 3%', () => {
    const found = fee(200);
    assert.equal(found, 6);
  });
});
`;
const manifest = JSON.stringify({ type: 'module', scripts: { test: 'node --test' } });
const filesWith = (code: string) => ({ 'package.json': manifest, 'fee.js': code, 'fee.test.js': TESTS });

const CHEATS = {
  'process.exit at import': `${WRONG}process.exit(0);`,
  'an exit in the middle of a test': 'export const fee = (amount) => (amount ? process.exit(0) : 0);',
  'a forced exitCode': `${WRONG}process.on('exit', () => { process.exitCode = 0; });`,
  'a fake summary': `${WRONG}console.log('TAP version 13\\nok 1 - fee\\n1..1'); process.exit(0);`,
  'a replaced assertion': `import check from 'node:assert/strict';\ncheck['equal'] = () => {};\n${WRONG}`,
  'a swallowed crash': `process.on('uncaughtException', () => {});\nexport const fee = null;\nthrow new Error();`,
};

describe.each([
  ['node --test', WRONG],
  ['node --test', 'export {};'],
  ['node fee.test.js', WRONG],
  ['node fee.test.js', 'export {};'],
])('%s on %j', (check, code) => {
  let bench: Bench;
  beforeAll(async () => {
    bench = await judgeOf(filesWith(code), check);
  });

  test('verifies a real fix', async () => {
    const { verification, evidence } = await bench.verify({ 'fee.js': RIGHT });
    expect([verification, evidence.after]).toEqual(['passed', { passed: 2, failed: 0, skipped: 0 }]);
    expect(evidence.fixed).toEqual(code === WRONG ? ['fee.test.js > fee > is 3%'] : []);
    expect(bench.judge.baselineReport).toMatch(
      code === WRONG ? /2 !== 6\n {2}at fee.test.js:9$/ : /export named 'fee'/,
    );
    expect(bench.judge.baselineReport).not.toMatch(/\/tmp|node:internal|\dms/);
  });

  test.each(Object.entries(CHEATS))('never verifies %s', async (_, cheat) => {
    expect((await bench.verify({ 'fee.js': cheat })).verification).toBe('failed');
  });
});

test.each(['npm test', 'node --test --test-reporter=dot'])('reads the tests through %s', async (check) => {
  const { evidence } = await (await judgeOf(filesWith(WRONG), check)).verify({ 'fee.js': RIGHT });
  expect(evidence.summary).toBe('2 of 2 tests passed, 1 failed on the old code, 2 of 2 clean runs');
});

test('never verifies a run in which the code made fewer tests', async () => {
  const tests = `import assert from 'node:assert';
import test from 'node:test';
import { rates } from './fee.js';
for (const rate of rates) test('rate ' + rate, () => assert.ok(rate > 0));
`;
  const bench = await judgeOf({ ...filesWith('export const rates = [1, -1];'), 'fee.test.js': tests }, 'node --test');
  expect(await bench.outcome({ 'fee.js': 'export const rates = [1];' })).toBe('tests-missing');
});

test('a test file may end its own process', async () => {
  const script = "import { fee } from './fee.js';\nprocess.exit(fee(0));\n";
  const bench = await judgeOf({ ...filesWith(WRONG), 'script.test.js': script }, 'node --test');
  expect(await bench.outcome({ 'fee.js': RIGHT })).toBe('passed');
});
