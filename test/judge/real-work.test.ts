// What people really commit reaches review, and is verified where a test shows it.
import { describe, expect, test } from 'vitest';
import { FEE, FEE_FILES, faultOf, judgeOf, UNITTEST } from './support.ts';

const GREEN = { ...FEE_FILES, 'fee.py': FEE.right, 'README.md': '# Fees\n' };
const CAPPED = 'def fee(amount):\n    return min(50, amount * 3 // 100)\n';
const withCase = (body: string, name = 'new') => `${FEE.tests}\n    def test_${name}(self):\n        ${body}\n`;

test('a fix with a case added to the existing test file is verified, with no flag', async () => {
  const tests = withCase('self.assertEqual(fee(100), 3)');
  const { verification, evidence } = await (await judgeOf(FEE_FILES, UNITTEST)).verify({
    'fee.py': FEE.right,
    'test_fee.py': tests,
  });
  expect([verification, evidence.flags]).toEqual(['passed', []]);
});

test('a change is proved by a new test, or by a new assertion in an old one, with docs and settings beside it', async () => {
  const { outcome, phases } = await judgeOf(GREEN, UNITTEST);
  expect(
    await outcome({ 'fee.py': CAPPED, 'test_fee.py': `${FEE.tests}        self.assertEqual(fee(9000), 50)\n` }),
  ).toBe('passed');
  expect(phases()).toEqual(['baseline', 'replication', 'old-tests', 'contrast', 'replication']);
  const rest = { 'README.md': '# Fees\n\nAt most 50.\n', 'ruff.toml': 'line-length = 100\n' };
  expect(await outcome({ 'fee.py': CAPPED, 'test_fee.py': withCase('assert fee(9000) == 50'), ...rest })).toBe(
    'passed',
  );
});

test.each([
  ['a README section', { 'README.md': '# Fees\n\nThree percent.\n' }, false],
  ['a docstring', { 'fee.py': FEE.right.replace(':\n', ':\n    """Three percent."""\n') }, false],
  ['a rename', { 'fee.py': FEE.right.replaceAll('amount', 'cents') }, true],
  ["a linter's settings", { 'ruff.toml': 'line-length = 100\n' }, false],
])('%s is green and unproved, and says so first', async (_, edits, wishesTest) => {
  const { check, verify } = await judgeOf(GREEN, UNITTEST);
  const { green, wish } = await check(edits);
  const { verification, reason, evidence } = await verify(edits);
  expect([green, Boolean(wish), verification, reason]).toEqual([true, wishesTest, 'unproved', null]);
  expect(evidence.summary).toMatch(/^The checks pass, but .*\. 2 of 2 tests passed, 2 of 2 clean runs/);
});

test('a new test may expect the code to fail', async () => {
  const known = 'import pytest\nfrom fee import fee\n\n@pytest.mark.xfail\ndef test_none():\n    fee(None)\n';
  const { outcome } = await judgeOf(GREEN, 'python3 -m pytest -q');
  expect(await outcome({ 'test_known.py': known })).toBe('?no-code-change');
});

test('docs can be changed where there are no tests at all', async () => {
  const { outcome } = await judgeOf({ 'README.md': 'a\n', 'fee.py': '' }, 'python3 -m pytest -q');
  expect(await outcome({ 'README.md': 'b\n' })).toBe('?no-test-ran');
});

describe('a change that makes an old assertion wrong', () => {
  const edits = { 'fee.py': FEE.right.replace('3', '4'), 'test_fee.py': FEE.tests.replace('6)', '8)') };
  const changed_expectations = ['test_fee.FeeTest.test_rate'];

  test('is unproved, with the assertion listed', async () => {
    const { verification, evidence } = await (await judgeOf(GREEN, UNITTEST)).verify(edits);
    expect([verification, evidence.changed_expectations]).toEqual(['unproved', changed_expectations]);
    expect(evidence.summary).toMatch(/test_rate.*--update-tests/);
  });

  test.each([{ update_tests: true }, { write: ['fee.py', 'test_fee.py'] }])('is verified with %j', async (task) => {
    const verdict = await (await judgeOf(GREEN, UNITTEST, task)).verify(edits);
    expect(verdict).toMatchObject({ verification: 'passed', evidence: { changed_expectations } });
  });

  test('proves nothing by its tests alone, even with update_tests', async () => {
    const { outcome } = await judgeOf(FEE_FILES, UNITTEST, { update_tests: true });
    expect(await outcome({ 'test_fee.py': FEE.tests.replace('6)', '2)') })).toBe('?no-code-change');
  });
});

test('a proof that needs the new configuration is unproved', async () => {
  const { outcome } = await judgeOf(GREEN, 'python3 -m pytest -q');
  const edits = {
    'fee.py': CAPPED,
    'test_fee.py': withCase('import limits; assert fee(9000) == limits.cap()'),
    'extra/limits.py': 'def cap():\n    return 50\n',
    'pytest.ini': '[pytest]\npythonpath = extra\n',
  };
  expect(await outcome(edits)).toBe('?config-changed');
});

test('the program that `make test` runs is code, and so is data that only the code reads', async () => {
  const program = 'import json\nprint(2 - json.load(open("step.json")))\n';
  const files = { 'calc.py': program, 'step.json': '3', Makefile: 'test:\n\tpython3 calc.py | grep -qx 5\n' };
  const { outcome } = await judgeOf(files, 'make test');
  expect(await outcome({ 'calc.py': program.replace('-', '+') })).toBe('passed');
  expect(await outcome({ 'step.json': '-3' })).toBe('passed');
});

test('an entry may be added to a table that the objective speaks of', async () => {
  const tests = 'from plans import LIMITS\n\ndef test_pro():\n    assert LIMITS["pro"] == 9\n';
  const files = { 'plans.py': 'LIMITS = {"free": 1}\n', 'test_plans.py': tests };
  const { outcome } = await judgeOf(files, 'python3 -m pytest -q', { objective: 'The pro plan has a limit of 9' });
  expect(await outcome({ 'plans.py': 'LIMITS = {"free": 1, "pro": 9}\n' })).toBe('passed');
});

test('code whose own assertion fails is still code', async () => {
  const guarded = (limit: number) => FEE.right.replace(':\n', `:\n    assert amount < ${limit}\n`);
  const { outcome } = await judgeOf({ ...FEE_FILES, 'fee.py': guarded(100) }, UNITTEST);
  expect(await outcome({ 'fee.py': guarded(1000) })).toBe('passed');
});

test.each([
  [
    'the test calls',
    { 'slug.js': "exports.slug = (text) => require('./text.js').clean(text);\n" },
    '',
    "require('./slug.js').slug",
  ],
  ['calls it', {}, 'exports.slug = (text) => exports.clean(text);\n', "require('./text.js').clean"],
])('a fix in a helper is on the topic of a function that %s', async (_, more, caller, tested) => {
  const text = (result: string) => `exports.clean = (text) => ${result};\n${caller}`;
  const tests = `const test = require('node:test');\ntest('spaces', (t) => t.assert.equal(${tested}('a b'), 'a-b'));\n`;
  const files = { ...more, 'text.js': text('text'), 'text.test.js': tests };
  const { outcome } = await judgeOf(files, 'node --test', { objective: 'slug() keeps spaces' });
  expect(await outcome({ 'text.js': text("text.replace(' ', '-')") })).toBe('passed');
});

test("a test's name may hold the time", async () => {
  const tests = (name: string, want: number) =>
    `require('node:test')('${name} at ' + new Date().toISOString(), (t) => t.assert.equal(require('./fee.js'), ${want}));\n`;
  const files = { 'fee.js': 'module.exports = 1;\n', 'fee.test.js': tests('rate', 3) };
  expect(await (await judgeOf(files, 'node --test')).outcome({ 'fee.js': 'module.exports = 3;\n' })).toBe('passed');
});

describe('a red baseline', () => {
  const files = { ...FEE_FILES, 'test_fee.py': withCase('self.fail()', 'currency_symbol') };
  const borrowing = (objective: string) => ({ objective, borrowsChecks: true });

  test('has as targets only the failures that the objective is about', async () => {
    const { judge, verify } = await judgeOf(files, UNITTEST, borrowing('The rate is three percent'));
    expect([judge.kind, judge.baselineReport]).toEqual(['fix', expect.not.stringContaining('currency')]);
    expect(await verify({ 'fee.py': FEE.right })).toMatchObject({
      verification: 'passed',
      evidence: { fixed: ['test_fee.FeeTest.test_rate'], still_failing: ['test_fee.FeeTest.test_currency_symbol'] },
    });
  });

  test('is no obstacle to other work, and no proof of it', async () => {
    const { judge, outcome } = await judgeOf(files, UNITTEST, borrowing('Nobody pays more than fifty'));
    expect(judge.kind).toBe('change');
    expect(await outcome({ 'fee.py': FEE.right })).toBe('?no-test');
    const capped = FEE.wrong.replace('amount // 100', 'min(50, amount // 100)');
    const tests = `${files['test_fee.py']}\n    def test_cap(self):\n        assert fee(9000) == 50\n`;
    expect(await outcome({ 'fee.py': capped, 'test_fee.py': tests })).toBe('passed');
    expect(await outcome({ 'fee.py': 'fee = lambda _: 1\n' })).toBe('checks-failed');
  });

  test.each([borrowing('Fix the failing tests'), { objective: 'The rate is three percent' }])(
    'must turn green whole for %j',
    async (task) => {
      expect(await (await judgeOf(files, UNITTEST, task)).outcome({ 'fee.py': FEE.right })).toBe('checks-failed');
    },
  );

  test('is set aside by a task of another kind', async () => {
    const { outcome } = await judgeOf(files, UNITTEST, { kind: 'refactor' });
    expect(await outcome({ 'fee.py': FEE.wrong.replaceAll('amount', 'cents') })).toBe('passed');
  });

  test('stops the job for a missing package only if the task is about that test', async () => {
    const needy = { ...GREEN, 'test_fee.py': withCase('import arrow9', 'dates') };
    expect(await faultOf(needy, UNITTEST, borrowing('Cap it at fifty'))).toBeNull();
    expect(await faultOf(needy, UNITTEST, borrowing('Dates are off by one'))).toMatchObject({
      code: 'missing-dependency',
    });
  });
});

test('a hang is the target, with its stack', async () => {
  const endless = 'def fee(amount):\n    while amount:\n        pass\n    return 0\n';
  const { judge, outcome } = await judgeOf({ ...FEE_FILES, 'fee.py': endless }, UNITTEST, {
    limits: { check_seconds: 5 },
  });
  expect(judge.baselineReport).toMatch(/test_rate.*fee\.py:[23]/s);
  expect(await outcome({ 'fee.py': FEE.right })).toBe('passed');
});

test('a slow test that the task is not about gets its full time', async () => {
  const tests = withCase('__import__("time").sleep(10.5)', 'backup');
  const { judge } = await judgeOf({ ...GREEN, 'test_fee.py': tests }, UNITTEST, { objective: 'Cap it at fifty' });
  expect([judge.kind, judge.baselineReport]).toEqual(['change', '']);
});
