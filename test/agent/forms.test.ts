// Every form that an answer may take, through the real loop: the right bytes, or a refusal that the model hears of.
import { describe, expect, it } from 'vitest';
import { snapshotOf } from '../support/repo.ts';
import { block, calls, play, type Scripted } from './harness.ts';

const CART =
  'import math\n\n\ndef total(rows):\n    """Sum."""\n    return sum(rows) - 1\n\n\ndef half(n):\n    return n / 2\n';
const [OLD, NEW] = ['    return sum(rows) - 1', '    return sum(rows)'];
const FIXED = CART.replace(OLD, NEW);
const TEST = 'from cart import total\n\nassert total([1]) == 1\n';

const fence = (text: string, tag = 'python') => `\`\`\`${tag}\n${text.trimEnd()}\n\`\`\`\n`;
const BLOCK = block('cart.py', OLD, NEW);
const DRAFT = block('cart.py', OLD, '    return 0');
const HUNK = `     """Sum."""\n-${OLD}\n+${NEW}\n`;
const DIFF = `--- a/cart.py\n+++ b/cart.py\n@@ -5,2 +5,2 @@\n${HUNK}`;
const PATCH = `*** Begin Patch\n*** Update File: cart.py\n@@ def total(rows):\n${HUNK}*** End Patch\n`;
const ARGS = { path: 'cart.py', old_string: OLD, new_string: NEW };
const JSON_ARGS = JSON.stringify(ARGS);
const spelled = (one: (key: string, value: string) => string, between = '') =>
  Object.entries(ARGS)
    .map(([key, value]) => one(key, value))
    .join(between);

function answer(files: Record<string, string>, reply: Scripted, more = {}) {
  return play({ files, task: { context: Object.keys(files) }, replies: [reply], ...more });
}

const shop = await snapshotOf({ 'cart.py': CART, 'test_cart.py': TEST });

const RIGHT_ANSWERS: Record<string, Scripted> = {
  'a whole file under its path': `Here it is.\n\ncart.py\n${fence(FIXED)}\nThis drops the minus one.`,
  'a whole file under a heading': `### **cart.py**\n\n${fence(FIXED)}`,
  'a whole file that prose names': `Here is the corrected \`cart.py\`:\n${fence(FIXED)}`,
  'a whole file with its path in a comment': fence(`# cart.py\n${FIXED}`),
  'a whole file with its path in the fence': fence(FIXED, 'python cart.py'),
  'a whole file with no path': fence(FIXED),
  'a whole file, less its docstring': `cart.py\n${fence(FIXED.replace('    """Sum."""\n', ''))}`,
  'a whole file and an example': `cart.py\n${fence(`${FIXED}\n# Example\nprint(total([1]))`)}`,
  'a whole file, the tests quoted, and a command': `cart.py\n${fence(FIXED)}test_cart.py\n${fence(TEST)}Run \`test_cart.py\`:\n${fence('python3 test_cart.py', 'sh')}`,
  'a whole file in an empty SEARCH': block('cart.py', '', FIXED.trimEnd()),
  'a whole definition': fence(`def total(rows):\n${NEW}`),
  'a definition under its path': `cart.py\n${fence(`def total(rows):\n${NEW}`)}`,
  'a definition, and then the old one': `${fence(`def total(rows):\n${NEW}`)}It was:\n${fence(`def total(rows):\n    """Sum."""\n${OLD}`)}`,
  'a unified diff': DIFF,
  'a diff, and then a list': `${DIFF}\n- Removed the minus one\n`,
  'a fenced git diff': fence(`diff --git a/cart.py b/cart.py\nindex 1..2 100644\n${DIFF}`, 'diff'),
  'a diff with wrong counts': fence(DIFF.replace('-5,2 +5,2', '-40,9 +41,7'), 'diff'),
  'a diff with no numbers': fence(DIFF.replace('-5,2 +5,2', '...'), 'diff'),
  'a diff with no headers': `cart.py\n${fence(HUNK, 'diff')}`,
  'a diff with no path, and context that lost its space': fence(`def total(rows):\n${HUNK}`, 'diff'),
  'a diff in a list': `1. Apply this:\n${fence(DIFF, 'diff').replace(/^(?=.)/gm, '   ')}`,
  'a block, and the same as a diff': `${BLOCK}That is:\n${fence(DIFF, 'diff')}`,
  'a block, and the result quoted': `${BLOCK}Now it reads:\n${fence(`def total(rows):\n${NEW}`)}`,
  'a block beside one that changes nothing': BLOCK + block('cart.py', 'import math', 'import math'),
  'a patch': PATCH,
  'a patch in a shell command': fence(`apply_patch <<'EOF'\n${PATCH}EOF`, 'bash'),
  'an apply_patch call': calls(['apply_patch', { input: PATCH }]),
  'an apply_patch call of bare text': calls(['functions.apply_patch', PATCH]),
  'apply_patch through a shell call': calls(['container.exec', { cmd: ['apply_patch', PATCH] }]),
  "Cline's block": BLOCK.replace('<<<<<<<', '-------').replace('>>>>>>>', '+++++++'),
  "Roo Code's block": BLOCK.replace('SEARCH\n', 'SEARCH\n:start_line:6\n-------\n'),
  'a line number in the new text': BLOCK.replace('=======\n', '=======\n:start_line:6\n'),
  'ORIGINAL and UPDATED': BLOCK.replace('SEARCH', 'ORIGINAL').replace('REPLACE', 'UPDATED'),
  'a block in a source fence': `cart.py\n<source>python\n${block('', OLD, NEW)}</source>`,
  'a block in a diff fence': fence(BLOCK, 'diff'),
  'a block under a title': `### Fix\n${block('', OLD, NEW)}`,
  'a block under a bare word': block('Solution', OLD, NEW),
  'a block that only its fence ends': `cart.py\n${fence(`<<<<<<< SEARCH\n${OLD}\n=======\n${NEW}\n=======`)}`,
  'a block with a divider too many': block('cart.py', OLD, `${NEW}\n=======`),
  'a block whose texts are fenced': block('cart.py', fence(OLD).trimEnd(), fence(NEW).trimEnd()),
  'a block that leaves blank lines out': block('cart.py', `${OLD}\ndef half(n):`, `${NEW}\ndef half(n):`),
  'a block that puts a blank line in': block('cart.py', `    """Sum."""\n\n${OLD}`, `    """Sum."""\n\n${NEW}`),
  'an absolute path': block(`${shop.root}/cart.py`, OLD, NEW),
  "a sandbox's path": calls(['edit_file', { ...ARGS, path: '/workspace/cart.py' }]),
  'a fence around the content': calls(['write_file', { path: 'cart.py', content: fence(FIXED) }]),
  'line ends spelled out': calls(['write_file', { path: 'cart.py', content: JSON.stringify(FIXED).slice(1, -1) }]),
  'line ends spelled out in an edit': calls([
    'edit_file',
    { path: 'cart.py', old_text: `"""Sum."""\\n${OLD}`, new_text: `"""Sum."""\\n${NEW}` },
  ]),
  'line ends left raw in JSON': `<tool_call>{"name":"write_file","arguments":{"path":"cart.py","content":"${FIXED.replaceAll('"', '\\"')}"}}</tool_call>`,
  str_replace_editor: calls([
    'str_replace_editor',
    { command: 'str_replace', path: 'cart.py', old_str: OLD, new_str: NEW },
  ]),
  "str_replace_editor's create": calls([
    'str_replace_editor',
    { command: 'create', path: 'cart.py', file_text: FIXED },
  ]),
  'a name with a channel on it': calls(['edit_file<|channel|>commentary', ARGS]),
  'Qwen 3': `<think>\n${DRAFT}</think>\n<tool_call>\n{"name":"edit","arguments":${JSON_ARGS}}\n</tool_call>`,
  'Qwen Coder': `<tool_call>\n<function=edit>\n${spelled((key, value) => `<parameter=${key}>\n${value}\n</parameter>\n`)}</function>\n</tool_call>`,
  'a block right after a thought': `<think>${DRAFT}</think>${block('', OLD, NEW)}`,
  'an unclosed draft in a thought': `Maybe:\n\`\`\`python\ndef total(rows):\n    return 0\n</think>\n${BLOCK}`,
  'GLM 4.5': `<tool_call>edit\n${spelled((key, value) => `<arg_key>${key}</arg_key>\n<arg_value>${value}</arg_value>\n`)}</tool_call>`,
  'GLM 4.7': `hm</think><tool_call>edit${spelled((key, value) => `<arg_key>${key}</arg_key><arg_value>${value}</arg_value>`)}</tool_call>`,
  'DeepSeek R1': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>edit\n\`\`\`json\n${JSON_ARGS}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'DeepSeek 3.1': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>edit<｜tool▁sep｜>${JSON_ARGS}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'DeepSeek 3.2': `<｜DSML｜function_calls>\n<｜DSML｜invoke name="edit">\n${spelled((key, value) => `<｜DSML｜parameter name="${key}" string="true">${value}</｜DSML｜parameter>\n`)}</｜DSML｜invoke>\n</｜DSML｜function_calls>`,
  Devstral: `[THINK]${DRAFT}[/THINK][TOOL_CALLS]search_replace[ARGS]${JSON.stringify({ file_path: 'cart.py', content: block('', OLD, NEW) })}`,
  'Gemma 4': `<|channel>thought\n${DRAFT}<channel|><|tool_call>call:edit{${spelled((key, value) => `${key}:<|"|>${value}<|"|>`, ',')}}<tool_call|>`,
  'Gemma 3': fence(
    `print(default_api.edit(${spelled((key, value) => `${key}='${value}'`, ', ')}, replace_all=False))`,
    'tool_code',
  ),
  'a harmony draft, then the real one': `<|channel|>analysis<|message|>${DRAFT}<|end|><|start|>assistant<|channel|>final<|message|>${BLOCK}<|return|>`,
  'harmony without its tokens': `analysisA draft:\n${DRAFT}assistantfinal${BLOCK}`,
  'a harmony call': `<|channel|>analysis<|message|>${DRAFT}<|end|><|start|>assistant<|channel|>commentary to=functions.edit <|constrain|>json<|message|>${JSON_ARGS}<|call|>`,
  'a harmony patch': `<|start|>assistant to=functions.apply_patch<|channel|>commentary<|message|>${PATCH}<|call|>`,
  "Cline's call": `<replace_in_file>\n<path>cart.py</path>\n<diff>\n${block('', OLD, NEW)}</diff>\n</replace_in_file>`,
};

describe.each(['auto', 'tools', 'functions'] as const)('taught %s', (edit_form) => {
  it.each(Object.entries(RIGHT_ANSWERS))('takes %s in one request', async (_, reply) => {
    const run = await play({ files: shop, task: { context: 'cart.py' }, profile: { edit_form }, replies: [reply] });
    expect([run.changed, run.prompts.length, run.leftOut]).toEqual([{ 'cart.py': FIXED }, 1, []]);
  });
});

const CONFLICT = '<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> topic';
const README = '# Shop\n\nRun it:\n\n```sh\nshop\n```\n\nEnjoy.\n';
const TWINS = 'def a():\n    return 1\n\ndef b():\n    return 1\n';
const NOTEBOOK = '{"cells": [{"source": [\n"x = 1\\n"\n]}]}\n';
const editCall = (path: string, old_text: string, new_text: string, more = {}) =>
  calls(['edit_file', { path, old_text, new_text, ...more }]);

it.each<[string, string, string | null, Scripted, string]>([
  [
    'two blocks with a rule between',
    'a.py',
    'x = 1\ny = 1\n',
    `${block('a.py', 'x = 1', 'x = 2')}\n---\n\n${block('', 'y = 1', 'y = 2')}`,
    'x = 2\ny = 2\n',
  ],
  [
    'a title in both texts',
    'a.rst',
    'History\n=======\n\nText\n',
    block('a.rst', 'History\n=======', 'Changes\n======='),
    'Changes\n=======\n\nText\n',
  ],
  [
    'a title in the old text',
    'a.rst',
    'History\n=======\nText\n',
    block('a.rst', 'History\n=======\nText', 'Text'),
    'Text\n',
  ],
  [
    'a title in the new text',
    'a.rst',
    'Text\n',
    block('a.rst', 'Text', 'Text\n\nLicence\n=======\n\nMIT'),
    'Text\n\nLicence\n=======\n\nMIT\n',
  ],
  [
    'a title with an overline',
    'a.rst',
    '=======\nHistory\n=======\n',
    block('a.rst', '=======\nHistory\n=======', '=======\nChanges\n======='),
    '=======\nChanges\n=======\n',
  ],
  ['a title in a new file', 'a.rst', null, block('a.rst', '', 'History\n======='), 'History\n=======\n'],
  ['a merge conflict', 'a.py', `${CONFLICT}\ny = 1\n`, block('a.py', CONFLICT, 'x = 3'), 'x = 3\ny = 1\n'],
  [
    'straight quotes for curled',
    'a.md',
    'It’s “fine” — mostly.\nNext\n',
    block('a.md', `It's "fine" - mostly.`, `It's "good" - mostly.`),
    'It’s “good” — mostly.\nNext\n',
  ],
  [
    'straight quotes in part of a line',
    'a.py',
    'say(“hi”, 1)\r\n',
    editCall('a.py', '"hi", 1', '"hi", 2'),
    'say(“hi”, 2)\r\n',
  ],
  ['straight quotes and a lost blank line', 'a.md', '“a”\n\nb\n', block('a.md', '"a"\nb', '"a"\nc'), '“a”\n\nc\n'],
  [
    'replace_all',
    'a.py',
    'n = 1\r\nfn(n)\nm = n\r\n',
    editCall('a.py', 'n', 'count', { replace_all: true }),
    'count = 1\r\nfn(count)\nm = count\r\n',
  ],
  [
    'replace_all as text',
    'a.py',
    TWINS,
    editCall('a.py', '1', '2', { replace_all: 'True' }),
    TWINS.replaceAll('1', '2'),
  ],
  [
    'an insertion by line',
    'a.py',
    'a\nc\n',
    calls(['str_replace_editor', { command: 'insert', path: 'a.py', insert_line: 1, new_str: 'b' }]),
    'a\nb\nc\n',
  ],
  [
    "a hunk's line, between twins",
    'a.py',
    TWINS,
    '--- a.py\n+++ a.py\n@@ -5 +5 @@\n-    return 1\n+    return 2\n',
    TWINS.replace(/1\n$/, '2\n'),
  ],
  [
    "a patch's anchor, between twins",
    'a.py',
    TWINS,
    '*** Begin Patch\n*** Update File: a.py\n@@ def b():\n-    return 1\n+    return 2\n*** End Patch',
    TWINS.replace(/1\n$/, '2\n'),
  ],
  [
    'a new file with a space in its name',
    'docs/Release Notes.md',
    null,
    block('docs/Release Notes.md', '', 'New'),
    'New\n',
  ],
  ['a new file that prose names', 'tax.py', null, `Create \`tax.py\` with:\n${fence('RATE = 5')}`, 'RATE = 5\n'],
  [
    'a new file in a diff',
    'a.py',
    null,
    '--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,2 @@\n+x = 1\n+y = 2\n',
    'x = 1\ny = 2\n',
  ],
  ["Markdown's spelling of a path", 'late_fee.py', 'x = 1\n', block('late\\_fee.py', 'x = 1', 'x = 2'), 'x = 2\n'],
  ["Markdown's spelling of a new path", 'late_fee.py', null, block('late\\_fee.py', '', 'x = 2'), 'x = 2\n'],
  ["Windows' spelling of a path", 'late/_fee.py', 'x = 1\n', block('late\\_fee.py', 'x = 1', 'x = 2'), 'x = 2\n'],
  [
    'a last line end that a diff adds',
    'a.py',
    'x = 1',
    '--- a.py\n+++ a.py\n@@ -1 +1 @@\n-x = 1\n\\ No newline at end of file\n+x = 1\n',
    'x = 1\n',
  ],
  [
    'a last line end that a diff removes',
    'a.py',
    'x = 1\n',
    '--- a.py\n+++ a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n\\ No newline at end of file\n',
    'x = 2',
  ],
  ['a path shortened to its name', 'src/a.py', 'x = 1\n', block('a.py', 'x = 1', 'x = 2'), 'x = 2\n'],
  [
    'a whole README with fences of its own',
    'README.md',
    README,
    `README.md\n${fence(README.replace('Enjoy', 'Enjoy it'), 'markdown')}`,
    README.replace('Enjoy', 'Enjoy it'),
  ],
  [
    'a whole file of settings',
    'a.toml',
    'a = 1\nb = 2\nc = 3\n',
    `a.toml\n${fence('a = 1\nb = 9\nc = 3', 'toml')}`,
    'a = 1\nb = 9\nc = 3\n',
  ],
  [
    'a whole file that holds our commands',
    'a.sql',
    null,
    `a.sql\n${fence('DELETE FROM rows;\nDONE', 'sql')}`,
    'DELETE FROM rows;\nDONE\n',
  ],
  [
    'a whole script with a changed statement',
    'a.py',
    'import os\n\ndef f():\n    pass\n\nrun(f, 1)\n',
    `a.py\n${fence('import os\n\ndef f():\n    pass\n\nrun(f, 2)')}`,
    'import os\n\ndef f():\n    pass\n\nrun(f, 2)\n',
  ],
  [
    'a \\n that is meant',
    'a.py',
    null,
    calls(['write_file', { path: 'a.py', content: 'print("a\\n  b\\n")\n' }]),
    'print("a\\n  b\\n")\n',
  ],
  ['a \\n in a pattern', 'a.js', 'x\n', editCall('a.js', 'x', 'text.split(/\\n\\n/)'), 'text.split(/\\n\\n/)\n'],
  [
    'a fence that is meant',
    'a.md',
    null,
    calls(['write_file', { path: 'a.md', content: fence('ls', 'sh') }]),
    fence('ls', 'sh'),
  ],
  [
    "a notebook's cell",
    'a.ipynb',
    NOTEBOOK,
    block('a.ipynb', '"x = 1\\n"', '"x = 1\\n",\n"y = 2\\n"'),
    NOTEBOOK.replace('\\n"', '\\n",\n"y = 2\\n"'),
  ],
])('applies %s', async (_, path, before, reply, after) => {
  const run = await answer(before === null ? { 'other.py': 'pass\n' } : { [path]: before }, reply);
  expect([run.changed, run.leftOut]).toEqual([{ [path]: after }, []]);
});

it.each([
  [
    'a diff',
    'diff --git a/a.py b/c.py\nrename from a.py\nrename to c.py\n--- a/a.py\n+++ b/c.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\ndiff --git a/b.py b/b.py\ndeleted file mode 100644\n--- a/b.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-y = 1\n--- /dev/null\n+++ b/d.py\n@@ -0,0 +1 @@\n+z = 1\n',
  ],
  [
    'a patch',
    '*** Begin Patch\n*** Update File: a.py\n*** Move to: c.py\n@@\n-x = 1\n+x = 2\n*** End of File\n*** Delete File: b.py\n*** Add File: d.py\n+z = 1\n*** End Patch',
  ],
  [
    'steps and a code block',
    `${block('a.py', 'x = 1', 'x = 2')}MOVE a.py -> c.py\nDELETE b.py\nd.py\n${fence('z = 1')}`,
  ],
])('edits, moves, deletes and creates by %s', async (_, reply) => {
  const { changed } = await answer({ 'a.py': 'x = 1\n', 'b.py': 'y = 1\n' }, reply);
  expect(changed).toEqual({ 'a.py': null, 'b.py': null, 'c.py': 'x = 2\n', 'd.py': 'z = 1\n' });
});

it.each<[string, string, string, Scripted, string]>([
  [
    'a placeholder',
    'a.py',
    CART,
    calls(['write_file', { path: 'a.py', content: '[original content here]\nx = 1\n' }]),
    'leaves code out',
  ],
  [
    'a placeholder in angle brackets',
    'a.py',
    'x = 1\n',
    block('a.py', 'x = 1', '<existing code>\ny = 1'),
    'leaves code out',
  ],
  [
    'a line number amid the new text',
    'a.py',
    'x = 1\n',
    block('a.py', 'x = 1', 'y = 1\n:start_line:2\nx = 2'),
    'Leave ":start_line:2" out',
  ],
  ['two new texts', 'a.py', 'x = 1\n', block('a.py', 'x = 1', 'x = 2\n=======\nx = 3'), 'exactly one'],
  [
    'a misquoted section',
    'a.rst',
    'History\n=======\nsome text\n',
    block('a.rst', 'History\n=======\nsome txet', 'History\n=======\nmore'),
    'not in the file',
  ],
  ['a broken notebook', 'a.ipynb', NOTEBOOK, block('a.ipynb', 'x = 1', 'x = "one"'), 'valid JSON'],
  ['broken JSON', 'package.json', '{\n"a": 1\n}\n', block('package.json', '"a": 1', '"a": 1,'), 'valid JSON'],
  [
    'a part of a README',
    'README.md',
    README,
    `README.md\n${fence('## Licence\n\nMIT\n\nSee the file.\n\nThanks.', 'md')}`,
    'neither the whole file',
  ],
  [
    'a file without its end',
    'a.toml',
    'a = 1\nb = 2\nc = 3\nd = 4\n',
    `a.toml\n${fence('a = 1\nb = 9', 'toml')}`,
    'neither the whole file',
  ],
  ['a few lines of a function', 'a.py', CART, `a.py\n${fence(NEW)}`, 'neither the whole file'],
  [
    'a hunk that fits twice, at neither of its lines',
    'a.py',
    TWINS,
    '--- a.py\n+++ a.py\n@@ -3 +3 @@\n-    return 1\n+    return 2\n',
    'lines 2, 5',
  ],
  ['a diff of which one hunk is wrong', 'cart.py', CART, `${DIFF}@@ -9 +9 @@\n-nowhere\n+here\n`, 'not in the file'],
  ['an unended patch', 'cart.py', CART, PATCH.replace('*** End Patch', ''), 'End Patch'],
])('refuses %s, and says why', async (_, path, before, reply, why) => {
  const run = await answer({ [path]: before }, reply);
  expect([run.checked, run.told[0]]).toEqual([[], expect.stringContaining(why)]);
});

describe('a code block that may be a quotation', () => {
  const green = (changed: Record<string, string>) => changed['cart.py'] === FIXED;
  const sketch = `The fault is here:\n${fence('def total(rows):\n    return "..."')}`;

  it('is tried, and taken out again when the checks are no better', async () => {
    const run = await answer({ 'cart.py': CART }, '', { green, replies: [sketch, BLOCK] });
    expect([run.changed, run.checked.length]).toEqual([{ 'cart.py': FIXED }, 2]);
    expect(run.told[0]).toMatch(/FAILED.*taken out again/s);
  });

  it('stays when the checks come nearer to green', async () => {
    const replies = [sketch, block('cart.py', '    return "..."', NEW)];
    const run = await answer({ 'cart.py': CART }, '', { green, replies, baselineDistance: 2 });
    expect(run.changed).toEqual({ 'cart.py': FIXED });
  });

  it('is not tried when it is the old code, or stands beside a read', async () => {
    const run = await answer({ 'cart.py': CART }, '', { replies: [fence(CART), `${sketch}READ cart.py`] });
    expect(run.checked).toEqual([]);
  });

  it('drops nothing that it leaves out', async () => {
    const run = await answer(
      { 'cart.py': CART },
      `cart.py\n${fence(FIXED.slice(FIXED.indexOf('def')).split('\n\n')[0])}`,
    );
    expect(run.changed).toEqual({ 'cart.py': FIXED });
  });
});
