import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { distanceBy, listFindings, readFindings } from '../../main/judge/runs/findings.ts';
import { judgeOf } from './support.ts';

/** What the real tools printed. */
const printedBy = (tool: string) => readFileSync(new URL(`linters/${tool}.txt`, import.meta.url), 'utf8');

test.each([
  ['ruff-full', 10, 'pkg/a.py:2, pkg/b.py:2: F401 `sys` imported but unused'],
  ['ruff-concise', 10, 'pkg/a.py:2, pkg/b.py:2: F401 `sys` imported but unused'],
  ['flake8', 14, "pkg/a.py:5, pkg/b.py:5: F821 undefined name 'y'"],
  ['mypy', 4, 'pkg/a.py:5, pkg/b.py:5: Name "y" is not defined [name-defined]'],
  ['eslint', 8, 'Left out: 2 warnings, in src/a.js, src/b.js.'],
  ['biome', 3, 'src/a.js:1: lint/correctness/noUnusedVariables This variable a is unused.'],
  ['tsc', 8, "src/a.ts:6, src/b.ts:6: TS2304: Cannot find name 'nope'."],
  ['tsc-pretty', 8, "src/a.ts:6, src/b.ts:6: TS2304: Cannot find name 'nope'."],
  ['go-vet', 2, 'a/a.go:4: fmt.Printf format %s reads arg #1, but call has 0 args'],
  ['go-build', 4, 'a/b.go:3: not enough arguments in call to G have () want (int)'],
  ['cargo', 4, 'src/lib.rs:6: E0308 mismatched types (expected `u32`, found `u8`)'],
  ['clippy', 4, 'src/lib.rs:3: unneeded `return` statement'],
])('%s: %i findings, and no quoted code left over', (tool, count, line) => {
  const { findings, rest } = readFindings(printedBy(tool));
  expect(findings).toHaveLength(count);
  expect(listFindings(findings).split('\n')).toContain(line);
  expect(rest).not.toMatch(/[|│~^]|\.\w+:\d/);
});

test('every finding is listed or counted, and every rule is listed, however many there are', () => {
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  for (const count of [3, 90, 400, 3000]) {
    const lines = Array.from({ length: count }, (_, index) => {
      const rule = index === count - 1 ? 'W605 bad escape' : `F40${below(4)} \`name${below(count)}\` is unused`;
      return `pkg/m${below(40)}.py:${index + 1}:1: ${rule}\n`;
    });
    const list = listFindings(readFindings(lines.join('')).findings);
    const left = Number(/^Left out: ([\d,]+)/m.exec(list)?.[1]?.replace(',', '') ?? 0);
    expect((list.match(/(?<=py:|\d,)\d+(?=[,:])/g)?.length ?? 0) + left).toBe(count);
    expect(left > 0).toBe(count > 90);
    expect(list).toContain('W605');
    expect(list.length).toBeLessThan(6300);
  }
});

test('a syntax error, which hides the other findings, is no progress', () => {
  const distance = (output: string) => distanceBy(readFindings(output).findings);
  expect(distance("src/a.ts(1,9): error TS1005: ';' expected.")).toBeGreaterThan(distance(printedBy('tsc')));
  expect(distance('a.py:1:1: F841 `delimiter` is unused')).toBeLessThan(distance(printedBy('flake8')));
});

test("a list longer than a sandbox's output is told whole, and each finding less is nearer to green", async () => {
  const [, block] = printedBy('ruff-full').split('\n\n');
  const lint = `block = ${JSON.stringify(block)}
names = open("names.py").read().split()
for name in names: print(block.replace("os", name), end="\\n\\n")
exit(len(names) > 0)
`;
  const names = (count: number) => Array.from({ length: count }, (_, index) => `module${index}\n`).join('');
  const { judge, check } = await judgeOf({ 'lint.py': lint, 'names.py': names(90) }, 'python3 lint.py');
  expect(judge.baselineReport.match(/^pkg\/a.py:1: F401 `module\d+` imported but unused$/gm)).toHaveLength(90);
  expect((await check({ 'names.py': names(89) })).distance).toBeLessThan(judge.baselineDistance);
});

test('findings do not hide what else a check says', async () => {
  const script = `for n in range(9): print(f"a.c:{n + 1}:1: warning: unused x{n}")\nexit("sum: expected 6, got 2")\n`;
  const { judge } = await judgeOf({ 'check.py': script }, 'python3 check.py');
  expect(judge.baselineReport).toMatch(/a.c:9: warning: unused x8\nsum: expected 6, got 2$/);
});

test("a compiler's errors are all listed, and fewer are nearer to green", { timeout: 400_000 }, async () => {
  const lib = (count: number) => Array.from({ length: count }, (_, n) => `pub fn f${n}() -> u8 { "${n}" }\n`).join('');
  const files = { 'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n', 'src/lib.rs': lib(90) };
  const { judge, check } = await judgeOf(files, 'cargo test');
  expect(judge.baselineReport).toMatch(/^Some tests could not be built.\n.*E0308 mismatched types \(expected `u8`.*$/);
  expect(judge.baselineReport.match(/src\/lib.rs:\d+/g)).toHaveLength(90);
  expect((await check({ 'src/lib.rs': lib(5) })).distance).toBeLessThan(judge.baselineDistance);
});
