import { expect, test, vi } from 'vitest';
import { runBaseline } from '../../main/judge/index.ts';
import { nodeModules } from './observing.ts';
import { FEE_FILES, judgeOf, sandboxOf, signal, taskOf, UNITTEST } from './support.ts';

/** Checks the lines that say `yes` and `no`. */
function expectMarked(lines: number[] | undefined, source: string) {
  const marked = (word: RegExp) => source.split('\n').flatMap((line, index) => (word.test(line) ? index + 1 : []));
  expect(lines?.filter((line) => marked(/(#|\/\/) (yes|no)$/).includes(line))).toEqual(marked(/(#|\/\/) yes$/));
}

const PYTHON = `def table():
    return 1  # no
RATE = table()  # no
def free():
    return 0  # no
def old():
    return 0  # no
def started():
    return 0  # yes
def fee(amount):
    import late  # yes
    if amount < 0:  # yes
        return 0  # no
    return amount * RATE  # yes
`;
const PYTHON_FILES = {
  'fee.py': PYTHON,
  'late.py': 'import fee\nfee.table()\n',
  'test_other.py': 'import fee, unittest\nclass T(unittest.TestCase):\n    def test_other(self): fee.free()\n',
  'test_fee.py': `import fee, subprocess, sys, unittest
class T(unittest.TestCase):
    def test_free(self): fee.free()
    def test_old(self): assert fee.old()
    def test_rate(self):
        subprocess.run([sys.executable, "-c", "import fee; fee.started()"])
        assert fee.fee(2) == 6
`,
};

test.each([UNITTEST, 'python3 -m pytest -q'])(
  '%s: the lines of the target alone, and none of an import',
  async (check) => {
    const { judge, phases } = await judgeOf(PYTHON_FILES, check, { targets: ['test_rate'] });
    const executed = await judge.executed(signal);
    expect([...executed.keys()].sort()).toEqual(['fee.py', 'test_fee.py']);
    expectMarked(executed.get('fee.py'), PYTHON);
    expect(phases()).toEqual(['baseline']);
  },
);

const TYPESCRIPT = `interface Unused {
  moves: 'the lines';
}

function table(): number {
  return 1; // no
}
const RATE = table(); // no
export function free(): number {
  return 0; // no
}
export async function fee(amount: number): Promise<number> {
  await null; // yes
  if (amount < 0) {
    return 0; // no
  }
  return amount * RATE; // yes
}
`;
const JAVASCRIPT = TYPESCRIPT.replace(/interface[^}]*\}|: (number|Promise<number>)|export /g, '').concat(
  'module.exports = { fee, free };\n',
);
const jsTests = (head: string) => `${head}
describe('fee', () => {
  test('free', () => { free(); });
  test('rate', async () => { if ((await fee(2)) !== 6) throw new Error('wrong'); });
  test('last', () => { free(); });
});
`;
const IMPORT = "import { fee, free } from './fee.ts';";
const REQUIRE = "const { fee, free } = require('./fee.js');";
const NODE_TEST = "const { describe, test } = require('node:test');";

test.each([
  ['node --test', 'fee.js', NODE_TEST + REQUIRE],
  ['node fee.test.js', 'fee.js', NODE_TEST + REQUIRE],
  ['node --test', 'fee.ts', `import { describe, test } from 'node:test';${IMPORT}`],
  ['node_modules/.bin/jest', 'fee.js', REQUIRE],
  ['node_modules/.bin/vitest run --globals', 'fee.ts', IMPORT],
  ['node_modules/.bin/vitest run --globals --pool=threads', 'fee.ts', IMPORT],
])('%s: the lines of %s that the failing test runs', async (check, path, head) => {
  const source = path === 'fee.ts' ? TYPESCRIPT : JAVASCRIPT;
  const files = { 'package.json': '{}', [path]: source, 'fee.test.js': jsTests(head) };
  const { judge } = await judgeOf(files, check, {}, { nodeModules });
  expectMarked((await judge.executed(signal)).get(path), source);
});

const GO = `package rate

var rate = table()

func table() int {
	return 1 // no
}

func Of(amount int) int {
	if amount < 0 { // yes
		return 0 // no
	}
	return amount * rate // yes
}
`;

test('go test: the lines of a failing subtest in another package, beside a panic', { timeout: 400_000 }, async () => {
  const tests = `package m
import ("testing"; "example.com/m/rate")
func TestFee(t *testing.T) {
	t.Run("free", func(t *testing.T) { rate.Of(-1) })
	t.Run("rate (a+b)", func(t *testing.T) { rate.Of(2); t.Fail() })
}
func TestPanic(t *testing.T) { panic(1) }
`;
  const files = { 'go.mod': 'module example.com/m\n\ngo 1.20\n', 'rate/rate.go': GO, 'm_test.go': tests };
  const { judge } = await judgeOf(files, 'go test ./...');
  expectMarked((await judge.executed(signal)).get('rate/rate.go'), GO);
});

test.each([
  [
    UNITTEST,
    'spin.py',
    'def spin():\n    while True: pass  # yes\n',
    'test_spin.py',
    'import spin, unittest\nclass T(unittest.TestCase):\n    def test_spin(self): spin.spin()\n',
  ],
  [
    'node_modules/.bin/jest',
    'spin.js',
    'exports.spin = () => {\n  for (;;); // yes\n};\n',
    'spin.test.js',
    "test('spin', () => require('./spin.js').spin());\n",
  ],
])('%s: a test that hangs shows its lines', async (check, path, source, testPath, tests) => {
  const files = { 'package.json': '{}', [path]: source, [testPath]: tests };
  const { judge } = await judgeOf(files, check, { objective: 'It hangs.' }, { nodeModules });
  expectMarked((await judge.executed(signal)).get(path), source);
});

test('it is one run without the held-out files, and a run that fails gives nothing', async () => {
  const task = taskOf(UNITTEST, { held_out: { files: ['hidden.py'], checks: [] } });
  const { snapshot, sandbox } = await sandboxOf({ ...FEE_FILES, 'hidden.py': '' }, task.checks);
  const judge = await runBaseline({ task, snapshot, sandbox, risky: [], emit() {} }, signal);
  await expect(judge.executed(AbortSignal.abort())).rejects.toThrow();
  const run = vi.spyOn(sandbox, 'run').mockRejectedValue(new Error('The engine is gone.'));
  expect([await judge.executed(signal), await judge.executed(signal)]).toEqual([new Map(), new Map()]);
  expect(run.mock.calls.map(([{ overlay }]) => [...overlay])).toEqual([[['hidden.py', null]]]);
});
