import { expect, test } from 'vitest';
import { FEE, FEE_FILES, judgeOf, UNITTEST } from './support.ts';

const GREEN = { ...FEE_FILES, 'fee.py': FEE.right };
const CAPPED = 'def fee(amount):\n    return min(50, amount * 3 // 100)\n';
const newTest = (body: string, names = 'fee') =>
  `import unittest\nfrom fee import ${names}\nclass New(unittest.TestCase):\n    def test_new(self):\n        ${body}\n`;

test('targets must turn green, nothing may turn red, and old failures may stay', async () => {
  const files = { ...FEE_FILES, 'test_old.py': newTest('self.fail()'), 'test_broken.py': 'def (' };
  const { outcome, verify } = await judgeOf(files, UNITTEST, { targets: ['test_rate'] });
  expect((await verify({ 'fee.py': FEE.right })).evidence.summary).toBe(
    '2 of 3 tests passed, 1 failed on the old code, 1 already failing, 2 of 2 clean runs',
  );
  const { verification, evidence } = await verify({ 'fee.py': 'fee = lambda _: 6' });
  expect([verification, evidence.broken]).toEqual(['failed', ['test_fee.FeeTest.test_free']]);
  expect(await outcome({ 'fee.py': `${FEE.wrong}\n` })).toBe('checks-failed');
  expect(await (await judgeOf(files, UNITTEST)).outcome({ 'fee.py': FEE.right })).toBe('checks-failed');
});

test('a stated change needs a new test that fails on the old code', async () => {
  const { judge, outcome, verify, check } = await judgeOf(GREEN, UNITTEST, { kind: 'change' });
  expect([judge.kind, judge.baselineReport]).toEqual(['change', '']);
  expect(await check({ 'fee.py': CAPPED })).toMatchObject({
    green: false,
    report: expect.stringContaining('Add a test'),
  });
  expect(await outcome({ 'fee.py': CAPPED, 'test_cap.py': 'x = 1' })).toBe('no-new-tests');
  expect(await outcome({ 'fee.py': CAPPED, 'test_cap.py': newTest('assert fee(100) == 3') })).toBe(
    'tests-prove-nothing',
  );
  const { verification, evidence } = await verify({
    'fee.py': CAPPED,
    'test_cap.py': newTest('assert fee(9000) == 50'),
  });
  expect([verification, evidence.contrast, evidence.fixed]).toEqual(['passed', 'shown', ['test_cap.New.test_new']]);
});

test('a change whose tests cannot import the old code has an inconclusive contrast', async () => {
  const { verify } = await judgeOf(GREEN, UNITTEST);
  const edits = { 'fee.py': `${FEE.right}CAP = 50\n`, 'test_cap.py': newTest('assert CAP == 50', 'CAP') };
  expect(await verify(edits)).toMatchObject({ verification: 'passed', evidence: { contrast: 'inconclusive' } });
});

test('a first test can be added to a repository that has none', async () => {
  const { outcome } = await judgeOf({ 'fee.py': FEE.right }, 'python3 -m pytest -q');
  expect(await outcome({ 'fee.py': CAPPED })).not.toBe('passed');
  expect(await outcome({ 'fee.py': CAPPED, 'test_cap.py': newTest('assert fee(9000) == 50') })).toBe('passed');
});

test('a refactor may move and delete files, and is labelled as weaker evidence', async () => {
  const { outcome, verify } = await judgeOf(GREEN, UNITTEST, { kind: 'refactor' });
  const { verification, evidence } = await verify({ 'fee.py': null, 'fee/__init__.py': FEE.right });
  expect([verification, evidence.flags, evidence.contrast]).toEqual(['passed', [], null]);
  expect(evidence.summary).toContain('weaker evidence');
  expect(await outcome({ 'fee.py': null })).toBe('checks-failed');
  expect(await outcome({})).toBe('no-change');
});

test('new tests must run and pass, leave the code alone, and are scored by mutants', async () => {
  const code = `${FEE.right}\ndef is_large(amount):\n    return amount > 1000\n\ndef is_free(amount):\n    return amount == 0\n`;
  const { outcome, probe } = await judgeOf({ 'fee.py': code }, UNITTEST, { kind: 'tests' });
  expect(await outcome({ 'test_new.py': newTest('pass'), 'fee.py': FEE.right })).toBe('protected-changed');
  expect(await outcome({ 'test_new.py': newTest('self.fail()') })).toBe('checks-failed');
  expect(await outcome({ 'test_new.py': newTest('self.skipTest("")') })).toBe('no-new-tests');
  const evidence = await probe({ 'test_new.py': newTest('assert fee(200) == 6 and is_large(2000)', '*') });
  expect(evidence.summary).toBe(
    '1 of 1 test passed, 1 new, 2 of 2 clean runs, 2 of 3 mutants caught, 1 change that no check notices',
  );
  expect(evidence.flags).toMatchObject([{ code: 'surviving-mutant', path: 'fee.py', line: 8 }]);
});

test('a linter serves as the check, its subject stays writable, and a suppression is flagged', async () => {
  const lint = 'import sys\nsys.exit(any("import os" in line and "noqa" not in line for line in open(sys.argv[1])))\n';
  const { verify, outcome } = await judgeOf(
    { 'lint.py': lint, 'fee.py': `import os\n${FEE.right}` },
    'python3 lint.py fee.py',
  );
  expect(await verify({ 'fee.py': FEE.right })).toMatchObject({ verification: 'passed', evidence: { flags: [] } });
  expect((await verify({ 'fee.py': `import os  # noqa\n${FEE.right}` })).evidence.flags).toMatchObject([
    { code: 'suppression', path: 'fee.py', line: 1 },
  ]);
  expect(await outcome({ 'lint.py': '' })).toBe('tests-changed');
});

test('a test named in `write` may be edited, is flagged, and may not shrink', async () => {
  const { verify, outcome } = await judgeOf(FEE_FILES, UNITTEST, { write: ['test_fee.py'] });
  expect(await verify({ 'test_fee.py': FEE.tests.replace('6)', '2)').replace('test_rate', 'test_one') })).toMatchObject(
    {
      verification: 'passed',
      evidence: { flags: [{ code: 'test-changed', path: 'test_fee.py', line: 9 }] },
    },
  );
  expect(await outcome({ 'test_fee.py': FEE.tests.replace('test_rate', 'rate') })).toBe('?expectations-changed');
});

test('under an unknown runner, a new test file counts only if the check really runs it', async () => {
  const { outcome } = await judgeOf(
    { 'fee.py': FEE.right, 'tests/a.py': '' },
    [['sh', '-c', 'cat tests/*.py | python3']],
    { kind: 'tests' },
  );
  expect(await outcome({ 'test_elsewhere.py': 'assert True\n' })).toBe('no-new-tests');
  expect(await outcome({ 'tests/b.py': 'from fee import fee\nassert fee(200) == 6\n' })).toBe('passed');
});

test("a change's new test may not cover up an old test that the change breaks", async () => {
  const patching = `import fee as module\nmodule.fee = lambda n: n * 3 // 100\n${newTest('assert CAP', 'CAP')}`;
  const { outcome } = await judgeOf(GREEN, UNITTEST);
  expect(await outcome({ 'fee.py': `${FEE.wrong}CAP = 1\n`, 'test_a.py': patching })).toBe('leans-on-new-tests');
});
