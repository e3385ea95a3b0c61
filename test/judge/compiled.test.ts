import { expect, test } from 'vitest';
import { observed } from './observing.ts';

const COLD_COMPILE_MS = 400_000;
const crate = (edition = 2021) => `[package]\nname = "m"\nversion = "0.1.0"\nedition = "${edition}"\n`;
const example = (code: string, mark = '///', kind = '') => `${mark} \`\`\`${kind}\n${mark} ${code}\n${mark} \`\`\`\n`;
const LIB = `${example('m::one();', '//!')}${example('assert_eq!(m::one(), 1);')}${example('assert_eq!(m::one(), 2);')}pub fn one() -> u8 { 1 }
${example('nope', '///', 'compile_fail')}pub struct S;\n`;

test.each([
  [2021, 'cargo test'],
  [2024, 'cargo test -q'],
])(
  'in edition %i, `%s` reports doctests without their lines, and integration tests with their files',
  async (edition, check) => {
    const files = {
      'Cargo.toml': '[workspace]\nmembers = ["m"]\n',
      'm/Cargo.toml': crate(edition),
      'm/src/lib.rs': LIB,
      'm/tests/my-api.rs': '#[test] fn works() {}',
    };
    const { outcomes, tests, told } = await observed(files, check, 10);
    expect(outcomes).toEqual([
      'm/src/lib.rs > doctest > S passed',
      'm/src/lib.rs > doctest > one passed',
      'm/src/lib.rs > doctest > one[2] failed',
      'm/src/lib.rs > doctest passed',
      'my_api::works passed',
    ]);
    expect(tests.find(({ id }) => id === 'my_api::works')?.file).toBe('m/tests/my-api.rs');
    expect(told('one[2]')).toContain('right: 2');
  },
);

test("a crate that does not compile is a failure with the compiler's message, and no warning", async () => {
  const files = { 'Cargo.toml': crate(), 'src/lib.rs': 'fn unused() {}', 'tests/a.rs': '#[test] fn a() { m::two(); }' };
  const { tests, told } = await observed(files, 'cargo test');
  expect(tests).toMatchObject([{ id: 'm', stage: 'load', status: 'failed' }]);
  expect(told('m')).toMatch(/^ERROR m\nerror\[E0425\]: cannot find function `two`.*tests\/a.rs:1/s);
  expect(told('m')).not.toContain('unused');
});

test('a Go package that does not compile has its own message, or that of its import', {
  timeout: COLD_COMPILE_MS,
}, async () => {
  const files = {
    'go.mod': 'module m\n\ngo 1.20\n',
    'a/a.go': 'package a\nvar A = one\n',
    'b/b_test.go': 'package b\nvar B = two\n',
    'c/c_test.go': 'package c\nimport _ "m/a"\n',
  };
  const { told } = await observed(files, 'go test ./b ./c');
  expect(told('m/b')).toBe('ERROR m/b\nb/b_test.go:2:9: undefined: two');
  expect(told('m/c')).toContain('a/a.go:2:9: undefined: one');
});
