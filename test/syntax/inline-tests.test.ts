import { expect, test } from 'vitest';
import { inlineTestLines, splitInline } from '../../main/judge/reading/inline-tests.ts';

const squeezed = (text?: string | null) => text?.replace(/\s+/g, ' ').trim();

test.each<[string, string, (code: number, tests: number) => string]>([
  [
    'a test module',
    'a.rs',
    (c, t) =>
      `fn f() { ${c}; }\n#[cfg(test)]\n#[allow(x)]\nmod tests {\n#[test] fn t() { "}"; ${t}; }\n}\nfn g() { ${c}; }`,
  ],
  [
    'a test among the code',
    'a.rs',
    (c, t) => `mod a {\n#[ignore = "${t}"]\n#[tokio::test]\nasync fn t() {}\nfn f() { ${c}; }\n}`,
  ],
  [
    'a helper and a statement',
    'a.rs',
    (c, t) =>
      `impl A {\n#[cfg(all(unix, test))] fn h() { ${t}; }\n#[cfg(not(test))] fn f() { #[cfg(test)] g(${t}); ${c}; }\n}`,
  ],
  ['a Rust doctest', 'a.rs', (c, t) => `/// \`\`\`\n/// f(${t});\n/// \`\`\`\nfn f() { ${c}; }`],
  ['a vitest block', 'a.ts', (c, t) => `export const a = ${c};\nif (import.meta.vitest) {\n  it('is', () => ${t});\n}`],
  ['a Python doctest', 'a.py', (c, t) => `def f():\n    """\n    >>> f()\n    ${t}\n    """\n    return ${c}\n`],
])('%s is split from the code', async (_, path, text) => {
  const split = (code: number, tests: number) =>
    splitInline({ path, before: text(1, 1), after: text(code, tests) }, true);
  expect(await split(2, 2)).toEqual({
    newCodeOldTests: text(2, 1),
    oldCodeNewTests: text(1, 2),
    changesCode: true,
    changesTests: true,
  });
  expect(await split(2, 1)).toMatchObject({ changesCode: true, changesTests: false });
  expect(await split(1, 2)).toMatchObject({ changesCode: false, changesTests: true });
});

test.each([
  [
    'a.rs',
    'mod a { fn f() { 1; } }',
    'mod a { #[test] fn t() {} fn f() { 2; } }',
    'mod a { fn f() { 2; } }',
    'mod a { fn f() { 1; } #[test] fn t() {} }',
  ],
  [
    'a.rs',
    'fn f() { 1; }',
    '/// ```\n/// f();\n/// ```\nfn f() { 2; }',
    '#[doc = "-"] fn f() { 2; }',
    '/// ``` /// f(); /// ``` fn f() { 1; }',
  ],
  [
    'a.py',
    'def f():\n  "Doc."\n  return 1',
    'def f():\n  ">>> f()"\n  return 2',
    'def f(): """-""" return 2',
    'def f(): ">>> f()" return 1',
  ],
  [
    'a.py',
    'def f():\n  return 1',
    'def f():\n  ">>> f()"\n  return 2',
    'def f(): """-""" return 2',
    'def f(): ">>> f()" return 1',
  ],
  ['a.rs', null, 'fn f() {}\n#[test] fn t() {}', 'fn f() {}', undefined],
  ['tests.rs', null, 'use super::*;\n#[test] fn t() {}', undefined, 'use super::*; #[test] fn t() {}'],
  ['a.rs', 'fn f() {}\n#[test] fn t() {}', null, undefined, 'fn f() {}'],
])('a first or last test finds its place: %s %j', async (path, before, after, newCode, oldCode) => {
  const split = await splitInline({ path, before, after }, true);
  expect([squeezed(split?.newCodeOldTests), squeezed(split?.oldCodeNewTests)]).toEqual([newCode, oldCode]);
});

test('a file with no inline test is not split', async () => {
  expect(
    await splitInline({ path: 'a.rs', before: 'const A: &str = "#[test] fn t() {}";', after: '' }, true),
  ).toBeNull();
  expect(await splitInline({ path: 'a.py', before: '">>> 1"\n', after: '">>> 2"\n' }, false)).toBeNull();
});

test('code after a test module is code', async () => {
  const isInTest = await inlineTestLines('a.rs', 'fn f() {}\n#[cfg(test)]\nmod tests {\n}\nfn g() {}\n');
  expect([1, 2, 3, 4, 5].filter(isInTest)).toEqual([2, 3, 4]);
});
