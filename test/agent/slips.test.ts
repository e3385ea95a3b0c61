// Replies that are nearly in one of the forms, where a careless reading would write a wrong byte or lose a right one.
import { expect, it } from 'vitest';
import { block, play } from './harness.ts';

const fence = (text: string, tag = 'python') => `\`\`\`${tag}\n${text.trimEnd()}\n\`\`\`\n`;
const CLASS = 'class Cart:\n    def total(self):\n        return 1\n';
const SHIP =
  'def ship(order):\n    check(order)\n    log(order)\n    grams = order.kilos * 1000\n    return grams + 1\n';
const PY = `import os\nimport re\n\n\n${CLASS}\n\n${SHIP}\n\nZONES = {"eu": 1}\n\nregister(ship, "v1")\n`;
const TS = `import { a } from './util';\n\nexport interface Options {\n  n: number;\n}\n\nexport function cap(o: Options) {\n  return a(o.n);\n}\n\nconst TOP = 1;\n\nexport function top() {\n  return TOP;\n}\n`;
const GO = 'package p\n\nimport (\n\t"fmt"\n)\n\nfunc Name(n int) string {\n\treturn fmt.Sprint(n)\n}\n';
const PACKAGE = '{\n  "name": "x",\n  "version": "1.0.0",\n  "main": "a.js"\n}\n';
const MAIN = 'def f():\n    return 1\n\n\nif __name__ == "__main__":\n    serve(f)\n';
const FILES = { 'a.py': PY, 'b.py': MAIN, 'a.ts': TS, 'p.go': GO, 'package.json': PACKAGE };

const fix = (text: string) => text.replace('grams + 1', 'grams');
const FIXED = { 'a.py': fix(PY) };
const BLOCK = block('a.py', '    return grams + 1', '    return grams');
const HUNK = '@@ -1 +1 @@\n-    return grams + 1\n+    return grams\n';
const WIDE = fix(PY).replace('"eu": 1', '"eu": 2').replace('v1', 'v2');
const TOTAL = 'def total(self):\n    return 2';
const WITH_TOTAL = { 'a.py': PY.replace('return 1', 'return 2') };
const GUIDE = '# A\n\n## Usage\n```\nrun\n```\n\nMore.\n';
const DOCUMENTED = '"""Use:\n\n```\nf()\n```\n"""\n\nx = 1\n';
const SHOWS_DIFF = `# A\n\n${fence(`--- a/a.py\n+++ b/a.py\n${HUNK}`, 'diff')}`;
const STRCONV = GO.replace('"fmt"', '"strconv"').replace('fmt.Sprint', 'strconv.Itoa');
const TYPED = TS.replace('{ a }', '{ a, b }').replace('n: number', 'n?: number').replace('a(o.n)', 'b(a(o.n))');
const RAISED = TS.replace('a(o.n)', 'o.n').replace('TOP = 1', 'TOP = 2');

const answer = (reply: string, objective = 'Make it right.') =>
  play({ files: FILES, task: { objective, context: Object.keys(FILES) }, replies: [reply] });

it.each<[string, string, Record<string, string>]>([
  ["a method's name as a heading", `### \`Cart.total\`\n${fence(TOTAL)}`, WITH_TOTAL],
  ["a method's name in a comment", fence(`# Cart.total\n${TOTAL}`), WITH_TOTAL],
  ['an example of a file', `${BLOCK}For example, a new \`order.json\`:\n${fence('{"a": 1}', 'json')}`, FIXED],
  ['a usage example with a name', `${BLOCK}Example usage:\n${fence('# demo.py\nship(1)')}`, FIXED],
  ['a whole file that changes more than its functions', `The corrected \`a.py\`:\n${fence(WIDE)}`, { 'a.py': WIDE }],
  ['a whole file less an import', `a.py\n${fence(WIDE.replace('import os\n', ''))}`, { 'a.py': WIDE }],
  ['a whole file with another import', fence(STRCONV, 'go'), { 'p.go': STRCONV }],
  [
    'a whole file with an entry point of its own',
    fence(MAIN.replace('1', '2').replace('serve(f)', 'f()')),
    { 'b.py': MAIN.replace('1', '2') },
  ],
  [
    'JSON that begins as a call does',
    `The updated \`package.json\`:\n${fence(PACKAGE.replace('a.js', 'b.js'), 'json')}`,
    { 'package.json': PACKAGE.replace('a.js', 'b.js') },
  ],
  ['a type and a longer import', fence(TYPED.slice(0, TYPED.indexOf('const TOP')), 'ts'), { 'a.ts': TYPED }],
  ['a constant between functions', fence(RAISED.slice(RAISED.indexOf('export function')), 'ts'), { 'a.ts': RAISED }],
  [
    'a function with a group of imports',
    fence('import (\n\t"fmt"\n\t"path"\n)\n\nfunc Name(n int) string {\n\treturn path.Base(fmt.Sprint(n))\n}', 'go'),
    { 'p.go': GO.replace('func', 'import "path"\n\nfunc').replace('fmt.Sprint(n)', 'path.Base(fmt.Sprint(n))') },
  ],
  [
    'a block, and another function of its file',
    `${BLOCK}Also:\n\na.py\n${fence(TOTAL)}`,
    { 'a.py': fix(WITH_TOTAL['a.py']) },
  ],
  [
    'a block, and a sketch of its result',
    `${BLOCK}Now:\n\na.py\n${fence('def ship(order):\n    return grams')}`,
    FIXED,
  ],
  ['two files in a fence', fence(`# a.py\n${fix(SHIP)}\n# c.py\nx = 1`), { ...FIXED, 'c.py': 'x = 1\n' }],
  ['an indented closing fence', 'c.py\n```python\nx = 1\n ```\nThat is all.', { 'c.py': 'x = 1\n' }],
  ['a closing fence after code', 'c.py\n```python\nx = 1```\nThat is all.', { 'c.py': 'x = 1\n' }],
  ['a fence in a docstring', `c.py\n${fence(DOCUMENTED)}`, { 'c.py': DOCUMENTED }],
  [
    'a document, and then a file in a bare fence',
    `a.md\n\`\`\`markdown\n# A\n\n\`\`\`\nc.py\n${fence('x = 1', '')}DONE`,
    { 'a.md': '# A\n', 'c.py': 'x = 1\n' },
  ],
  ['a file to create, for example so', `Create \`c.py\`, for example:\n${fence('x = 1')}`, { 'c.py': 'x = 1\n' }],
  [
    'a hunk with no old line and a wrong number',
    '--- a.ts\n+++ a.ts\n@@ -8,3 +8,6 @@\n+export function none() {\n+  return 0;\n+}\n',
    { 'a.ts': `${TS}\nexport function none() {\n  return 0;\n}\n` },
  ],
  ['a bare fence under a title', `a.md\n${fence(GUIDE, 'markdown')}DONE`, { 'a.md': GUIDE }],
  ['a blank line before the closing fence', 'a.md\n```markdown\n# A\n\n```\nDONE', { 'a.md': '# A\n' }],
  ['a document that shows a diff', `a.md\n\`\`\`\`markdown\n${SHOWS_DIFF}\`\`\`\`\n`, { 'a.md': SHOWS_DIFF }],
  ['a diff to a "fixed" name', `--- a.py\n+++ a_fixed.py\n${HUNK}`, FIXED],
  ['a diff with remarks on its names', `--- a.py (original)\n+++ a.py (fixed)\n${HUNK}`, FIXED],
  ['a new file without /dev/null', '--- a/c.py\n+++ b/c.py\n@@ -0,0 +1 @@\n+x = 1\n', { 'c.py': 'x = 1\n' }],
  [
    'a bare diff whose context lost its space',
    '--- a.py\n+++ a.py\n@@ -1,7 +1,7 @@\n-import os\n+import io\nimport re\n\n\nclass Cart:\n     def total(self):\n-        return 1\n+        return 2\n',
    { 'a.py': WITH_TOTAL['a.py'].replace('import os', 'import io') },
  ],
  [
    "a diff in its language's fence",
    fence('export function cap(o: Options) {\n-  return a(o.n);\n+  return o.n;\n}', 'ts'),
    { 'a.ts': TS.replace('a(o.n)', 'o.n') },
  ],
  [
    'a \\n that a comment speaks of',
    block('a.py', '    log(order)', '    log(order)  # ends with \\n'),
    { 'a.py': PY.replace('log(order)', 'log(order)  # ends with \\n') },
  ],
  [
    'the first of two ways',
    `${fence(fix(SHIP))}Alternatively, round it:\n${fence(SHIP.replace('grams + 1', 'round(grams)'))}`,
    FIXED,
  ],
  [
    'a quotation that points at the fault',
    `${fence(SHIP.replace('+ 1', '+ 1  # <-- here'))}So:\n${fence(fix(SHIP))}`,
    FIXED,
  ],
  ["a product's name above a snippet", `${BLOCK}**Node.js**\n${fence('ship(1)', 'js')}`, FIXED],
  ['prose that speaks of a closing tag', `${BLOCK}Now a </think> tag is no trouble.`, FIXED],
  ['prose that begins as a command does', `${fence(fix(SHIP))}DELETE requests are unaffected.`, FIXED],
])('reads %s', async (_, reply, changed) => {
  const run = await answer(reply);
  expect([run.changed, run.leftOut]).toEqual([changed, []]);
});

it('makes an example that the task names', async () => {
  const { changed } = await answer(`Example usage:\n${fence('# demo.py\nship(1)')}`, 'Write demo.py.');
  expect(changed).toEqual({ 'demo.py': 'ship(1)\n' });
});

it.each(['# ... checks and logging ...', '# ...', '...'])('refuses "%s" in the place of lines', async (gap) => {
  const run = await answer(fence(fix(SHIP).replace('check(order)\n    log(order)', gap)));
  expect([run.checked, run.told[0]]).toEqual([[], expect.stringContaining('leaves code out')]);
});
