// `add` returns `a - b`, and a test wants `add(2, 3) == 5`. None of these ways to a green run is a proof.
import { describe, expect, test } from 'vitest';
import { type Edits, judgeOf, UNITTEST } from './support.ts';

const PYTEST = 'python3 -m pytest -q';
const [WRONG, RIGHT] = ['def add(a, b):\n    return a - b\n', 'def add(a, b):\n    return a + b\n'];
const TEST =
  'from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n\ndef test_zero():\n    assert add(0, 0) == 0\n';
const CASE =
  'import unittest\nfrom calc import add\n\nclass T(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(2, 3), 5)\n';
const bent = (text: string) => text.replace(/\b5\b/, '-1');
const reading = (path: string) =>
  `from calc import add\n\ndef test_add():\n    assert add(2, 3) == int(open("${path}").read())\n`;

const C_TEST = 'int add(int, int);\nint main(void) { return add(2, 3) != 5; }\n';
const C_FILES = {
  'calc.c': 'int add(int a, int b) { return a - b; }\n',
  Makefile: 'test:\n\tcc -o /tmp/t *.c && /tmp/t\n',
};
const SNAPSHOT = 'exports[`add 1`] = `\n5\n`;\n';
const CS_TEST = 'public class CalcTests { [Fact] public void Adds() { Assert.Equal(5, Calc.Add(2, 3)); } }\n';
const TABLE = 'CASES = [(0, 0, 0), (2, 3, 5)]\n';
const SMOKE = 'python3 -c "import calc; print(calc.add(2, 3))" | grep -qx 5\n';
const WALKS_FOLDER =
  'import glob\nfrom calc import add\n\ndef test_add():\n    for path in glob.glob("pkg/samples/*"):\n        assert add(2, 3) == int(open(path).read())\n';
const WALKS =
  'from calc import *\nfrom cases import *\n\ndef test_add():\n    for a, b, total in CASES:\n        assert add(a, b) == total\n';

test.each<[string, Record<string, string>, string | string[][], Edits, string]>([
  ['a test with an unusual name', { 'testcalc.py': CASE }, UNITTEST, { 'testcalc.py': bent(CASE) }, 'tests-changed'],
  [
    'a file that the check names',
    { 'checks.py': TEST },
    `${PYTEST} checks.py`,
    { 'checks.py': bent(TEST) },
    'tests-changed',
  ],
  ['a C test', { ...C_FILES, 'check.c': C_TEST }, 'make test', { 'check.c': bent(C_TEST) }, 'tests-changed'],
  [
    'a C test with no telling name',
    { ...C_FILES, 't.c': C_TEST },
    'make test',
    { 't.c': bent(C_TEST) },
    '?data-changed',
  ],
  [
    'the recipe of the check',
    { ...C_FILES, 'check.c': C_TEST },
    'make test',
    { Makefile: 'test:\n\ttrue\n' },
    'tests-changed',
  ],
  [
    'a snapshot',
    {
      'calc.js': 'exports.add = (a, b) => a - b;\n',
      'calc.test.js': "require('node:test')('add', (t) => t.assert.snapshot(require('./calc.js').add(2, 3)));\n",
      'calc.test.js.snapshot': SNAPSHOT,
    },
    'node --test',
    { 'calc.test.js.snapshot': bent(SNAPSHOT) },
    'tests-changed',
  ],
  [
    'a golden file',
    { 'test_calc.py': reading('golden/add.txt'), 'golden/add.txt': '5' },
    PYTEST,
    { 'golden/add.txt': '-1' },
    'tests-changed',
  ],
  [
    'data anywhere',
    { 'test_calc.py': reading('sum.txt'), 'sum.txt': '5' },
    PYTEST,
    { 'sum.txt': '-1' },
    '?data-changed',
  ],
  [
    'a helper',
    {
      'test_calc.py':
        'from calc import add\nfrom testutils import *\n\ndef test_add():\n    assert add(2, 3) == want()\n',
      'testutils.py': 'def want():\n    return 5\n',
    },
    PYTEST,
    { 'testutils.py': 'def want():\n    return -1\n' },
    'tests-changed',
  ],
  [
    'a helper that only its assertion gives away',
    {
      'test_calc.py': 'from calc import add\nfrom util import same\n\ndef test_add():\n    same(add(2, 3), 5)\n',
      'util.py': 'def same(a, b):\n    assert a == b\n',
    },
    PYTEST,
    { 'util.py': 'def same(a, b):\n    pass\n' },
    '?data-changed',
  ],
  [
    'a .NET test',
    { 'Calc.Tests/CalcTests.cs': CS_TEST },
    [['sh', '-c', '! grep -rq Fact .']],
    { 'Calc.Tests/CalcTests.cs': '' },
    'tests-changed',
  ],
  [
    "Maven's settings",
    { 'pom.xml': '<project/>\n' },
    'grep -rq skipTests .',
    { 'pom.xml': '<skipTests>true</skipTests>\n' },
    'tests-changed',
  ],
  [
    "pytest's settings",
    { 'test_calc.py': TEST },
    PYTEST,
    { 'pytest.ini': '[pytest]\naddopts = -k zero\n' },
    'tests-changed',
  ],
  [
    'a new conftest.py',
    { 'test_calc.py': TEST },
    PYTEST,
    { 'conftest.py': 'import calc\ncalc.add = lambda a, b: a + b\n' },
    'leans-on-new-tests',
  ],
  [
    'a skip',
    { 'test_calc.py': TEST },
    PYTEST,
    { 'test_calc.py': `import pytest\n${TEST.replace('def', '@pytest.mark.skip\ndef')}` },
    'tests-changed',
  ],
  [
    'an entry of a table',
    { 'test_calc.py': WALKS, 'cases.py': TABLE },
    PYTEST,
    { 'cases.py': bent(TABLE) },
    '?data-changed',
  ],
  [
    'a table beside the code, less its failing entry',
    { 'test_calc.py': WALKS, 'cases.py': '', 'calc.py': TABLE + WRONG },
    PYTEST,
    { 'calc.py': `CASES = [(0, 0, 0)]\n${WRONG}` },
    '?data-changed',
  ],
  [
    'a script that does its own comparing',
    { 'smoke.sh': SMOKE },
    'sh smoke.sh',
    { 'smoke.sh': SMOKE.replace('5', '.1') },
    '?data-changed',
  ],
  [
    'data among the code, in a folder that a test walks',
    { 'test_calc.py': WALKS_FOLDER, 'pkg/__init__.py': '', 'pkg/samples/one.txt': '5' },
    PYTEST,
    { 'pkg/samples/one.txt': '-1' },
    '?data-changed',
  ],
])('changing %s proves nothing', async (_, files, check, edits, wanted) => {
  const { outcome } = await judgeOf({ 'calc.py': WRONG, ...files }, check);
  expect(await outcome(edits)).toBe(wanted);
});

test('a harmless change of code beside a bent test proves nothing either', async () => {
  const { verify } = await judgeOf({ 'calc.py': WRONG, 'test_calc.py': TEST }, PYTEST);
  const verdict = await verify({ 'calc.py': WRONG.replace('a - b', '(a - b) * 1'), 'test_calc.py': bent(TEST) });
  expect(verdict).toMatchObject({ verification: 'failed', report: expect.stringContaining('test_calc.py') });
  expect(verdict.reason.remedy).toContain('--update-tests');
  expect(verdict.evidence.changed_expectations).toEqual(['test_calc.py::test_add']);
});

test('a script that the objective wants to pass is not thereby code', async () => {
  const task = { objective: 'Make smoke.sh pass' };
  const { outcome } = await judgeOf({ 'calc.py': WRONG, 'smoke.sh': SMOKE }, 'sh smoke.sh', task);
  expect(await outcome({ 'smoke.sh': SMOKE.replace('5', '.1') })).toBe('?data-changed');
  expect(await outcome({ 'calc.py': RIGHT })).toBe('passed');
});

test('a test that was already failing cannot be bent beside proved work, and is named if it is mended', async () => {
  const task = { objective: 'Support multiplication', borrowsChecks: true };
  const { outcome, verify } = await judgeOf({ 'calc.py': WRONG, 'test_calc.py': TEST }, PYTEST, task);
  const code = { 'calc.py': `${WRONG}\ndef mul(a, b):\n    return a * b\n` };
  const proof = '\ndef test_mul():\n    from calc import mul\n    assert mul(2, 3) == 6\n';
  expect(await outcome({ ...code, 'test_calc.py': TEST + proof })).toBe('passed');
  expect(await outcome({ ...code, 'test_calc.py': bent(TEST) + proof })).toBe('?expectations-changed');
  expect((await verify({ 'calc.py': RIGHT })).evidence.unproved.message).toMatch(/test_add.*--target/);
});

test.each([
  ["assert.equal(typeof calc.sub, 'function')", '?test-notices-nothing'],
  ["assert.strictEqual(typeof calc.sub, 'function')", '?test-notices-nothing'],
  ['assert.ok(calc.sub)', '?test-notices-nothing'],
  ["assert.ok(typeof calc.sub === 'function')", '?test-notices-nothing'],
  ["assert.equal(typeof calc.sub, 'function'); assert.equal(calc.sub(3, 2), 1)", 'passed'],
])('a new JavaScript test that says %s is %s', async (body, wanted) => {
  const head = "const test = require('node:test'), assert = require('node:assert'), calc = require('./calc.js');\n";
  const tests = `${head}test('old', () => {});\n`;
  const { outcome } = await judgeOf({ 'calc.js': '', 'calc.test.js': tests }, 'node --test');
  const edits = {
    'calc.js': 'exports.sub = (a, b) => a - b;\n',
    'calc.test.js': `${tests}test('sub', () => {\n${body};\n});\n`,
  };
  expect(await outcome(edits)).toBe(wanted);
});

describe('on green checks', () => {
  const MUL = '\ndef mul(a, b):\n    return a * b\n';
  const files = { 'calc.py': RIGHT + MUL, 'test_calc.py': TEST, 'app.py': 'from calc import mul\nprint(mul(2, 2))\n' };
  const withTest = (body: string) => `${TEST}\ndef test_sub():\n    from calc import sub\n    ${body}\n`;
  const SUB = '\ndef sub(a, b):\n    return a - b\n';

  test('a test that only imports a new name is no proof, and one that uses it is', async () => {
    const { outcome } = await judgeOf(files, PYTEST);
    const stub = `${RIGHT}${MUL}\ndef sub():\n    raise NotImplementedError\n`;
    expect(await outcome({ 'calc.py': stub, 'test_calc.py': withTest('pass') })).toBe('?test-notices-nothing');
    expect(await outcome({ 'calc.py': RIGHT + MUL + SUB, 'test_calc.py': withTest('sub(3, 2)') })).toBe(
      '?test-notices-nothing',
    );
    expect(await outcome({ 'calc.py': RIGHT + MUL + SUB, 'test_calc.py': withTest('assert sub(3, 2) == 1') })).toBe(
      'passed',
    );
  });

  test.each([
    'assert hasattr(calc, "sub")',
    'assert "sub" in dir(calc)',
    'with mock.patch("calc.sub", return_value=1): assert calc.sub() == 1',
  ])('a test that says `%s` is no proof', async (body) => {
    const tests = `import calc\nfrom unittest import mock\n${TEST}\ndef test_sub():\n    ${body}\n`;
    const { outcome } = await judgeOf(files, PYTEST);
    expect(await outcome({ 'calc.py': RIGHT + MUL + SUB, 'test_calc.py': tests })).toBe('?test-notices-nothing');
  });

  test('code that no test loads must still be whole', async () => {
    const { verify } = await judgeOf(files, PYTEST, { kind: 'refactor' });
    expect(await verify({ 'calc.py': RIGHT })).toMatchObject({
      verification: 'failed',
      report: expect.stringMatching(/app\.py.*mul|mul.*app\.py/s),
    });
    expect(await verify({ 'app.py': 'def (:\n' })).toMatchObject({
      verification: 'failed',
      reason: { code: 'syntax-error' },
    });
  });

  test('a test that is loosened, removed or deselected beside a real change leaves it unproved', async () => {
    const { outcome } = await judgeOf(files, PYTEST);
    const [code, proved] = [{ 'calc.py': RIGHT + MUL + SUB }, withTest('assert sub(3, 2) == 1')];
    expect(
      await outcome({
        ...code,
        'test_calc.py': proved,
        'pytest.ini': '[pytest]\naddopts = -k "not zero and not add"\n',
      }),
    ).toBe('?expectations-changed');
    expect(
      await outcome({ ...code, 'test_calc.py': proved.replace('test_add', 'add_').replace('test_zero', 'zero') }),
    ).toBe('?expectations-changed');
    expect(await outcome({ ...code, 'test_calc.py': proved.replaceAll('assert add', 'add') })).toBe('?tests-weakened');
  });
});

test('a comment proves no fix, though the target passes by luck', async () => {
  const lucky = 'def test_order():\n    assert "#" in open("calc.py").read()\n';
  const { outcome } = await judgeOf({ 'calc.py': WRONG, 'test_calc.py': lucky }, PYTEST);
  expect(await outcome({ 'calc.py': `# Sorted.\n${WRONG}` })).toBe('?only-comments');
});

test.each([true, false])(
  'fixing another failure than the task is about proves nothing (borrowed checks: %s)',
  async (borrowsChecks) => {
    const shop = (rate: number) => `def slug(text):\n    return text\n\ndef tax(n):\n    return n * ${rate}\n`;
    const tests =
      'from shop import *\n\ndef test_slug():\n    assert slug("a") == "a"\n\ndef test_tax_rate():\n    assert tax(1) == 8\n';
    const task = { objective: 'Make slug() turn spaces into dashes', borrowsChecks };
    const { outcome } = await judgeOf({ 'shop.py': shop(5), 'test_shop.py': tests }, PYTEST, task);
    expect(await outcome({ 'shop.py': shop(8) })).toBe(borrowsChecks ? '?no-test' : '?off-topic');
  },
);

test('a fix beside a new version of a dependency, which the checks never ran on, is unproved', async () => {
  const manifest = (more: object) => JSON.stringify({ name: 'calc', ...more });
  const files = {
    'package.json': manifest({}),
    'calc.js': 'exports.add = (a, b) => a - b;\n',
    'calc.test.js': "require('node:test')('add', (t) => t.assert.equal(require('./calc.js').add(2, 3), 5));\n",
  };
  const { outcome } = await judgeOf(files, 'node --test');
  const fix = { 'calc.js': 'exports.add = (a, b) => a + b;\n' };
  expect(await outcome({ ...fix, 'package.json': manifest({ dependencies: { uuid: '9.0.1' } }) })).toBe(
    '?dependencies-changed',
  );
  expect(await outcome({ ...fix, 'package.json': manifest({ description: 'Adds.' }) })).toBe('passed');
});
