import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { recordingFiles, withHooks } from './javascript-hooks.ts';

const PARAMETERS = [
  'a, b',
  'a, b = ++count',
  'a, ...b',
  '{ length: a = 3 }, b',
  'a, /* first */\n b, // second\n',
  'a, [b] = `x\n`',
];
const STATEMENTS = [
  'a = [a, b]',
  'if (b === 2) throw new RangeError(`no,\n\nnever`)',
  'if (!b) return a',
  'var a = a || "again"',
  'b = hoisted(); function hoisted() { return ++count }',
  'const inner = (x) => x + count; b = inner(1)',
  'for (let i = 0; i < 2; i++) if (i) count++; else count += 2',
  'if (a) do count++; while (count % 3); else b = 0',
  'outer: for (const x of [1, 2]) { for (;;) continue outer }',
  'switch (b) { case 1: b = 5; default: b = [b] }',
  'try { return [a, b] } finally { count++ }',
  'b = typeof this',
  'b = typeof arguments === "object" && arguments.length',
  'b = new Error().stack.match(/program:(\\d+)/)[1]',
];
const ENDS = [';', '\n', ' // a comment\n', ';\r\n', '; /* } */ '];

type Parts = { kind: string; parameters: string; body: string };
const star = (kind: string) => (kind.includes('*') ? '*' : '');
const prefix = (kind: string) => (kind.includes('async') ? 'async ' : '');
const func = ({ kind, parameters, body }: Parts, name = '') =>
  `${prefix(kind)}function${star(kind)} ${name}(${parameters}) ${body}`;
const method = ({ kind, parameters, body }: Parts) => `${prefix(kind)}${star(kind)}f(${parameters}) ${body}`;
const arrow = (parts: Parts) =>
  star(parts.kind) ? func(parts) : `${prefix(parts.kind)}(${parts.parameters}) => ${parts.body}`;
const BASE = 'class Base { constructor(x) { this.x = x } f() { return "base" } }\n';

/** Each leaves a function at `it.f`. */
const FORMS: ((parts: Parts) => string)[] = [
  (parts) => `const it = { f }\n${func(parts, 'f')}`,
  (parts) => `const f = ${func(parts)}\nconst it = { f }`,
  (parts) => `const it = {}\nit.f = ${func(parts, 'named')}`,
  (parts) => `const f = ${arrow(parts)}\nconst it = { f }`,
  (parts) => `const it = { 'f': ${arrow(parts)}\n}`,
  (parts) => `const it = { ${method(parts)}\n}`,
  (parts) => `class it { static ${method(parts)}\n}`,
  (parts) => `class C { f = ${arrow(parts).replaceAll('arguments', 'a')}\n}\nconst it = new C()`,
  ({ parameters }) => `const f = (${parameters}) => ({ a, b }) // a comment\nconst it = { f }`,
  (parts) => `${BASE}class C extends Base { ${method(parts).replace('b = typeof this', 'b = super.f()')}
    constructor() { const x = 1\n super(x) // a comment\n this.y = new.target.name }
    get z() { return this.x } set z(x) {this.x = x} }\nconst it = new C(); it.z += 1`,
];

const bodies = fc.record({
  kind: fc.constantFrom('', '', 'async', '*', 'async *'),
  directive: fc.constantFrom('', '', '"use strict"\n'),
  statements: fc.array(fc.tuple(fc.constantFrom(...STATEMENTS), fc.constantFrom(...ENDS)), { maxLength: 4 }),
  after: fc.constantFrom('', ' // a comment', ' /* } */'),
});
const programs = fc
  .tuple(fc.constantFrom(...FORMS), fc.constantFrom(...PARAMETERS), bodies, fc.constantFrom('', '"use strict";\n'))
  .map(([form, parameters, { kind, directive, statements, after }, head]) => {
    const distinct = [...new Map(statements)].flat().join('');
    const last = `${star(kind) ? 'yield a;' : ''}return ${prefix(kind) && 'await '}[a, b, count]`;
    const body = `{${parameters === 'a, b' ? directive : ''}${distinct}${last}}${after}`;
    return `${head}let count = 0;\n${form({ kind, parameters, body })}\nreturn it`;
  });

const DRIVER = `
const outcome = async (call) => {
  try {
    const result = await call();
    return result?.next ? await Array.fromAsync(result) : result;
  } catch (error) { return error.name; }
};
(async () => {
  const results = [];
  for (const source of JSON.parse(require('node:fs').readFileSync(0))) {
    const it = require('node:vm').compileFunction(source, [], { filename: 'program' })();
    const seen = [it.f.name, it.f.length, it.f.constructor.name, it.x, it.y];
    for (const args of [[], ['', 1], ['word', 2], [[1], 'b', 3]]) seen.push(await outcome(() => it.f(...args)));
    results.push(seen);
  }
  console.log(JSON.stringify(results));
})();`;

test('a program does the same with hooks, whether or not anything listens to them', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'hooks-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries<string>(await recordingFiles())) writeFileSync(join(folder, name), text);
  const run = (sources: string[], ...options: string[]) => {
    const env = { UNDERSTUDY_WORK: folder };
    const input = JSON.stringify(sources);
    const results = JSON.parse(execFileSync(process.execPath, [...options, '-e', DRIVER], { input, env }).toString());
    return results.map((result: unknown, index: number) => [plain[index], result]);
  };
  const plain = await fc.sample(programs, { seed: 15, numRuns: 400 });
  const hooked = await Promise.all(
    plain.map(async (source, index) => (await withHooks(index % 2 ? 'a.js' : 'a.ts', source)).text),
  );

  const expected = run(plain);
  expect(run(hooked)).toEqual(expected);
  expect(run(hooked, '--require', join(folder, 'calls.cjs'))).toEqual(expected);
  expect(hooked.filter((text) => !text.includes('.watch('))).toEqual([]);
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toContain('"ending":"raised"');
});
