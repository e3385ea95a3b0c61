import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { splice } from '../../main/agent/edit/splice.ts';
import { outlinerOf } from '../../main/syntax/outline.ts';
import { play } from './harness.ts';

const code = (text: string, heading = '') => `${heading}\n\`\`\`python\n${text}\n\`\`\`\n`;
const ONE = 'import os\n\n\n@cache\ndef f(x):\n    """Doc."""\n    return 1\n\n\ndef g():\n    return 2\n';
const CLASS = 'class A:\n    n = 1\n\n    def f(self):\n        return 1\n\n    def g(self):\n        return 2\n';
const NINE = 'def f(x):\n    return 9';
const test = { 'test_a.py': 'from a import f\n\ndef test_f():\n    assert f(0) == 9\n' };
const report = 'FAIL test_a.py::test_f\nassert 1 == 9\nFAIL test_a.py::test_g\nassert 2 == 9';
const run = (file: string, replies: Parameters<typeof play>[0]['replies'], more = {}) =>
  play({ files: { 'a.py': file, ...test }, report, task: { write: ['a.py'] }, replies, ...more });

/** A kind that holds a conversation, so that the model is told what became of its block. */
const inFunctions = { profile: { edit_form: 'functions' }, kind: 'refactor' } as const;

describe('a code block', () => {
  const run = (file: string, replies: string[], more = {}) =>
    play({
      files: { 'a.py': file, ...test },
      task: { write: ['a.py'] },
      replies: [...replies, 'DONE'],
      ...inFunctions,
      ...more,
    });

  it.each([
    [
      'a.py',
      'LIMIT = 1\n\ndef f():\n    return 1\n',
      'def f():\n    return 9\n\nLIMIT = 5\nprint(f())',
      'return 1',
      'return 9',
    ],
    [
      'a.py',
      'def f():\n    return 1\n\ndef main():\n    serve()\n',
      'def f():\n    return 9\ndef main():\n    f()',
      '1',
      '9',
    ],
    ['a.py', 'def f():\n    return 1\n', 'def f():\n    return out\nout = f()', '1', 'out'],
    ['a.py', 'LIMIT = 1\n', 'LIMIT = 9', '1', '9'],
    ['a.py', `def g():\n    return 0\n\n${CLASS}`, 'def g(self):\n    return 9', '2', '9'],
    ['a.py', `def g():\n    return 0\n\n${CLASS}`, 'def g():\n    return 9', '0', '9'],
    ['a.py', ONE, '@lru_cache\ndef f(x):\n    return 1', '@cache', '@lru_cache'],
    [
      'a.py',
      CLASS,
      'class A:\n    @staticmethod\n    def h():\n        pass',
      '2\n',
      '2\n\n    @staticmethod\n    def h():\n        pass\n',
    ],
    [
      'a.py',
      'class A:\n    def f(self):\n        q = """\nSQL\n"""\n        return 1\n',
      'def f(self):\n    q = """\nSQL\n"""\n    return 9',
      '1',
      '9',
    ],
    [
      'a.py',
      'class A:\r\n\tdef f(self):\r\n\t\treturn 1\r\n\n\tdef g(self):\n\t\treturn 2',
      'def f(self):\n    return 9',
      '1',
      '9',
    ],
    [
      'a.js',
      'export function f() {\n  return 1;\n}\nexport const c = load();\n',
      'function f() {\n  return 9;\n}\nconst c = {};',
      '1',
      '9',
    ],
    [
      'a.go',
      'func (a A) N() int {\n\treturn 1\n}\n\nfunc (b *B) N() int {\n\treturn 2\n}\n',
      'func (b *B) N() int {\n    return 9\n}',
      '2',
      '9',
    ],
    [
      'a.rs',
      'pub struct A {\n    n: u8,\n}\nimpl A {\n    pub fn f() -> u8 {\n        1\n    }\n}\n',
      'impl A {\n    fn f() -> u8 {\n        9\n    }\n}',
      '1',
      '9',
    ],
  ])('changes in %s only what it means to (%#)', async (path, file, sent, from, to) => {
    const { changed } = await run('', [code(sent)], { files: { [path]: file }, task: { write: [path] } });
    expect(changed).toEqual({ [path]: file.replace(from, to) });
  });

  it.each([
    ['a.py', 'def g():\n    return 0\n\ndef f():\n    def g():\n        return 1\n', '    def g():\n        return 9'],
    ['a.go', 'func (a A) N() int {\n\treturn 1\n}\n', 'func (b B) N() int {\n\treturn 9\n}'],
    [
      'a.rs',
      'impl Display for A {\n    fn fmt() {\n        a()\n    }\n}\n',
      'impl Debug for A {\n    fn fmt() {\n        b()\n    }\n}',
    ],
    ['a.js', 'const A = 1, B = 2;\n', 'const A = 9;'],
    ['a.js', 'function f() {\n  a();\n} register(f);\n', 'function f() {\n  b();\n}'],
  ])('does not overwrite other code in %s (%#)', async (path, file, sent) => {
    const { checked } = await run('', [code(sent)], { files: { [path]: file }, task: { write: [path] } });
    expect(checked).toEqual([]);
  });

  it.each([
    ['keeps the decorator and docstring', ONE, code(NINE), ONE.replace('return 1', 'return 9')],
    ['needs no closing fence', ONE, `Here:\n\`\`\`\n${NINE}`, ONE.replace('return 1', 'return 9')],
    ['needs no fence when it is the whole reply', ONE, NINE, ONE.replace('return 1', 'return 9')],
    [
      'may follow a quotation of the old code',
      ONE,
      code('def f(x):\n    return 1') + code(NINE),
      ONE.replace('return 1', 'return 9'),
    ],
    [
      'loses its usage example and tests',
      ONE,
      code(`import pytest\nfrom a import f\n${NINE}\nresult = f(1)\nprint(result)\ndef test_f():\n    pass`),
      ONE.replace('return 1', 'return 9'),
    ],
    [
      'keeps CRLF',
      ONE.replaceAll('\n', '\r\n'),
      code(NINE),
      ONE.replace('return 1', 'return 9').replaceAll('\n', '\r\n'),
    ],
    [
      'may be a method without its class',
      CLASS,
      code('def g(self):\n    return 9'),
      CLASS.replace('return 2', 'return 9'),
    ],
    [
      'may be part of a class',
      CLASS,
      code('class A:\n    def g(self):\n        return 9'),
      CLASS.replace('return 2', 'return 9'),
    ],
    ['may change an attribute', CLASS, code(CLASS.replace('n = 1', 'n = 9')), CLASS.replace('n = 1', 'n = 9')],
    [
      'may change a base class',
      CLASS,
      code('class A(B):\n    n = 1\n\n    def g(self):\n        return 9'),
      CLASS.replace('A:', 'A(B):').replace('return 2', 'return 9'),
    ],
    [
      'may leave a base class out',
      CLASS.replace('A:', 'A(B):'),
      code('class A:\n    def g(self):\n        return 9'),
      CLASS.replace('A:', 'A(B):').replace('return 2', 'return 9'),
    ],
    ['may add a function under its path', ONE, code('def h():\n    pass', 'a.py'), `${ONE}\n\ndef h():\n    pass\n`],
    [
      'may add a function that the task names',
      ONE,
      code('def right():\n    pass'),
      `${ONE}\n\ndef right():\n    pass\n`,
    ],
    ['may fill an empty class', 'class A:\n    pass\n', code(CLASS), CLASS],
    [
      'may only add a method',
      CLASS,
      code('class A:\n    def h(self):\n        return 3'),
      `${CLASS}\n    def h(self):\n        return 3\n`,
    ],
    [
      'brings the imports and helpers that it uses',
      ONE,
      code('import os\nimport math\nimport sys\n\ndef h():\n    return math.pi\n\ndef f(x):\n    return h()'),
      ONE.replace('os\n', 'os\nimport math\n')
        .replace('@', 'def h():\n    return math.pi\n\n@')
        .replace('return 1', 'return h()'),
    ],
  ])('%s', async (_, file, reply, wanted) => {
    expect((await run(file, [reply])).changed).toEqual({ 'a.py': wanted });
  });

  it('replaces a function in braces', async () => {
    const file = 'export function f() {\n  return 1;\n}\n\nexport const g = 2;\n';
    const { changed } = await play({
      files: { 'a.ts': file },
      task: { write: ['a.ts'] },
      ...inFunctions,
      replies: [code('export function f() {\n  return 9;\n}'), 'DONE'],
    });
    expect(changed).toEqual({ 'a.ts': file.replace('1', '9') });
  });

  it('goes to the shown file that its heading names without its folder', async () => {
    const { changed } = await play({
      files: { 'src/a.py': ONE },
      task: { write: ['src/**'] },
      ...inFunctions,
      replies: [code(NINE, 'a.py'), 'DONE'],
    });
    expect(changed).toEqual({ 'src/a.py': ONE.replace('return 1', 'return 9') });
  });

  it('creates the file that its heading names', async () => {
    const { changed } = await run(ONE, [`${code(NINE)}${code('assert 1', '**test_b.py**')}DONE`], {
      kind: 'change',
      task: {},
    });
    expect(changed['test_b.py']).toBe('assert 1\n');
  });

  it.each([
    ['is the old code', ONE, code('def g():\n    return 2'), 'Nothing has changed'],
    [
      'quotes the first lines',
      'def f(x):\n    x += 1\n    return x\n',
      code('def f(x):\n    x += 1'),
      'Nothing has changed',
    ],
    ['is no definition', ONE, code('return 9'), 'Nothing has changed'],
    ['rewrites a test', ONE, code('def test_f():\n    pass', 'test_a.py'), 'protected'],
    ['leaves code out', ONE, code('def f(x):\n    # ... rest unchanged\n    return 9'), 'leaves code out'],
    ['has two versions', ONE, code(`${NINE}\ndef f(x):\n    return 8`), 'only one version'],
    ['could be either of two', CLASS + CLASS.replace('A', 'B'), code('def f(self):\n    return 9'), 'more than once'],
    ['stands beside another step', ONE, `${code(NINE)}READ a.py`, 'return 1'],
  ])('changes nothing when it %s', async (_, file, reply, told) => {
    const played = await run(file, [reply]);
    expect([played.checked, played.told[0]]).toEqual([[], expect.stringContaining(told)]);
  });

  it('does not replace a definition that was never shown', async () => {
    const long = Array.from({ length: 400 }, (_, n) => `def f${n}():\n    return ${n}\n\n`).join('');
    const played = await run(long, [code('def f300():\n    return 9')]);
    expect([played.checked, played.told[0]]).toEqual([[], expect.stringContaining('not seen')]);
  });

  it('changes the definitions that it holds and no other', async () => {
    const python = await outlinerOf('a.py');
    const define = (value: number, n: number) => `def f${n}():\n    return ${value}\n`;
    const rewrites = fc.array(fc.tuple(fc.nat(3), fc.option(fc.nat(3))), { minLength: 1 });
    const property = fc.property(rewrites, (pairs) => {
      const file = pairs.map(([old], n) => define(old, n)).join('\n');
      const sent = pairs.flatMap(([, next], n) => (next === null ? [] : define(next, n))).reverse();
      const result = splice(file.trimEnd().split('\n'), sent.join('').split('\n'), python)?.text ?? file;
      expect(result).toBe(pairs.map(([old, next], n) => define(next ?? old, n)).join('\n'));
    });
    return fc.assert(property, { seed: 1 });
  });
});

describe('a fix in the functions form', () => {
  const profile = { edit_form: 'functions' };
  const green = (changed: Record<string, string>) => changed['a.py'] === ONE.replace('return 1', 'return 9');

  it('is shown the code and the first failure, and nothing else', async () => {
    const { first } = await run(ONE, [], { profile });
    expect(first).toMatch(/def f\(x\).*assert 1 == 9/s);
    expect(first).not.toMatch(/def test_f|test_g|Not shown/);
  });

  it('is sampled afresh after each miss, and each candidate is checked once', async () => {
    const wrong = code('def g():\n    return 0');
    const replies = [wrong, 'Hm.', wrong, { end: 'length' as const, text: code(NINE) }, code(NINE)];
    const { code: ending, prompts, checked } = await run(ONE, replies, { profile, green });
    expect([ending, checked.length]).toEqual(['done', 2]);
    expect(prompts.map(({ sample, messages }) => [sample, messages.length])).toEqual(
      [0, 1, 2, 3, 4].map((n) => [n, 2]),
    );
  });

  it('stops a reply after its code, unless the model thinks or may change more files', async () => {
    const { prompts } = await run(ONE, [{ reasoning: 'Hm.' }], { profile });
    expect(prompts.map(({ stop }) => stop)).toEqual(['\n```\n\n', undefined]);
    const two = await play({
      files: { 'a.py': ONE, 'b.py': CLASS },
      task: { write: ['a.py', 'b.py'] },
      profile: { edit_form: 'functions' },
    });
    expect(two.prompts[0].stop).toBeUndefined();
  });
});
