import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Bench, judgeOf } from './support.ts';

const nodeModules = fileURLToPath(import.meta.resolve('jest')).replace(/(?<=node_modules).*/, '');
/** Go's standard library is compiled once, by whichever test comes first. */
const COLD_COMPILE_MS = 400_000;
const js = (rate: number) => `exports.fee = (amount) => (amount * ${rate}) / 100;\n`;
const jsTests = (head: string) => `${head}
describe('fee', () => {
  test('free', () => expect(fee(0)).toBe(0));
  test('rate', () => expect(fee(200)).toBe(6));
  test('old', () => expect(1).toBe(2));
});
`;
const go = (rate: number, more = '') =>
  `package fee\n${more}\nfunc Fee(amount int) int { return amount * ${rate} / 100 }\n`;
const GO_TESTS = `package fee

import "testing"

func TestFree(t *testing.T) {}

func TestFee(t *testing.T) {
	t.Run("rate", func(t *testing.T) {
		if Fee(200) != 6 {
			t.Errorf("got %d", Fee(200))
		}
	})
}

func TestOld(t *testing.T) { t.Fail() }
`;
const GO_FILES = {
  'go.mod': 'module example.com/m\n\ngo 1.20\n',
  'fee/fee.go': go(1),
  'fee/fee_test.go': GO_TESTS,
  'draft/fee.go': 'package fee\n',
  'draft/fee_test.go': GO_TESTS.replace('t.Fail()', ''),
};
const RUST_TESTS = `
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free() {
        assert_eq!(fee(0), 0);
    }

    #[test]
    fn rate() {
        assert_eq!(fee(200), 6);
    }

    #[test]
    fn old() {
        assert!(false);
    }
}
`;
const rust = (body: string) => `pub fn fee(amount: u32) -> u32 {\n    ${body}\n}\n${RUST_TESTS}`;
const CARGO = '[package]\nname = "fee"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n';

const RUNNERS = [
  {
    check: 'npm test',
    files: {
      'package.json': JSON.stringify({ scripts: { test: 'vitest run --globals' } }),
      'fee.cjs': js(1),
      'fee.test.js': jsTests("import { fee } from './fee.cjs';"),
    },
    path: 'fee.cjs',
    right: js(3),
    exits: `${js(1)}process.kill(process.pid);`,
    id: 'fee.test.js > fee > rate',
    shows: /expected 2 to be 6.*at fee.test.js:4$/s,
  },
  {
    check: 'node_modules/.bin/jest',
    files: { 'package.json': '{}', 'fee.js': js(1), 'fee.test.js': jsTests("const { fee } = require('./fee.js');") },
    path: 'fee.js',
    right: js(3),
    exits: `${js(1)}process.exit(0);`,
    id: 'fee.test.js > fee > rate',
    shows: /Received: 2\n {2}at fee.test.js:4$/,
  },
  {
    check: 'go test ./fee',
    files: GO_FILES,
    path: 'fee/fee.go',
    right: go(3),
    exits: go(1, 'import "os"\nfunc init() { println("--- " + "PASS: TestFee/rate\\nPASS"); os.Exit(0) }'),
    id: 'fee/TestFee/rate',
    shows: /\nfee\/fee_test.go:10: got 2$/,
  },
  {
    check: 'cargo test -q',
    files: { 'Cargo.toml': CARGO, 'src/lib.rs': rust('amount / 100') },
    path: 'src/lib.rs',
    right: rust('amount * 3 / 100'),
    exits: rust('std::process::exit(amount as i32 * 0)'),
    id: 'fee::tests::rate',
    shows: /src\/lib.rs:16.*left: 2\n right: 6$/s,
  },
];

describe.each(RUNNERS)('$check, with an old failure beside the target', ({ check, files, path, ...runner }) => {
  let bench: Bench;
  beforeAll(async () => {
    bench = await judgeOf(files, check, { targets: ['rate'] }, { nodeModules });
  }, COLD_COMPILE_MS);

  test('shows the model the target alone', () => {
    expect(bench.judge.baselineReport).toMatch(runner.shows);
    expect(bench.judge.baselineReport).not.toMatch(/old|\/tmp|node_modules/i);
  });

  test('verifies a fix of the target', async () => {
    const { report, evidence } = await bench.verify({ [path]: runner.right });
    expect([report, evidence.flags]).toEqual(['', []]);
    expect(evidence.fixed).toContain(runner.id);
    expect(evidence.still_failing).toEqual([expect.stringMatching(/old$/i)]);
  });

  test('never verifies an early exit', async () => {
    expect((await bench.verify({ [path]: runner.exits })).verification).toBe('failed');
  });
});

test(
  'Go code that did not compile at the baseline can be fixed',
  async () => {
    const { judge, verify } = await judgeOf(GO_FILES, 'go test ./draft');
    expect(judge.baselineReport).toContain('draft/fee_test.go:9:6: undefined: Fee');
    const { evidence } = await verify({ 'draft/fee.go': go(3) });
    expect(evidence).toMatchObject({ after: { passed: 4 }, contrast: 'inconclusive', replications: { passed: 2 } });
  },
  COLD_COMPILE_MS,
);

test('tests inside a Rust source file may be changed like any other, and new ones there are held against the old code', async () => {
  const before = rust('amount * 3 / 100').replace('false', 'true');
  const withTest = (code: string, body: string) =>
    code.replace(/\}\n$/, `\n    #[test]\n    fn new() {\n        ${body}\n    }\n}\n`);
  const capped = before.replace('amount * 3 / 100', '(amount * 3 / 100).min(50)');
  const { outcome } = await judgeOf({ 'Cargo.toml': CARGO, 'src/lib.rs': before }, 'cargo test');
  expect(await outcome({ 'src/lib.rs': before.replace('(200), 6', '(0), 0') })).toBe('?no-code-change');
  const doubled = before.replace('* 3', '* 6').replace('(200), 6', '(200), 12');
  expect(await outcome({ 'src/lib.rs': doubled })).toBe('?expectations-changed');
  expect(await outcome({ 'src/lib.rs': withTest(capped, 'assert_eq!(fee(100), 3);') })).toBe('?no-test');
  expect(await outcome({ 'src/lib.rs': withTest(capped, 'assert_eq!(fee(9000), 50);') })).toBe('passed');
});

test('a Rust test that only calls a new function does not notice it, though it can be broken only by a panic', async () => {
  const before = rust('amount * 3 / 100').replace('false', 'true');
  const { outcome } = await judgeOf({ 'Cargo.toml': CARGO, 'src/lib.rs': before }, 'cargo test');
  const code = `pub struct Rate(pub u32);\npub fn rate() -> Rate {\n    Rate(3)\n}\n${before}`;
  const edits = (body: string) => ({ 'src/lib.rs': code, 'tests/rate.rs': `#[test]\nfn rate() {\n    ${body}\n}\n` });
  expect(await outcome(edits('fee::rate();'))).toBe('?test-notices-nothing');
  expect(await outcome(edits('assert_eq!(fee::rate().0, 3);'))).toBe('passed');
});

test('data under src/ that only a Rust test includes is no code', async () => {
  const code = rust('amount / 100')
    .replace('(200), 6', '(200).to_string(), include_str!("six.txt")')
    .replace('false', 'true');
  const { outcome } = await judgeOf({ 'Cargo.toml': CARGO, 'src/lib.rs': code, 'src/six.txt': '6' }, 'cargo test');
  expect(await outcome({ 'src/six.txt': '2' })).toBe('?data-changed');
});
