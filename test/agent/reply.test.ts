import { describe, expect, it } from 'vitest';
import { parseReply } from '../../main/agent/reply/parse.ts';
import { block, calls, type Scripted } from './harness.ts';

function parse(reply: Scripted) {
  const given = typeof reply === 'string' ? { text: reply } : reply;
  return parseReply({ text: '', calls: [], ...given }, (path) => path === 'my cart.py' || path === 'cart.py');
}
const actions = (reply: Scripted) => parse(reply).steps.map(({ action }) => action);
const names = (reply: Scripted) => actions(reply).map(({ name }) => name);

const READ = '{"name":"read_file","arguments":{"path":"cart.py"}}';
const DELETE = '{"name":"delete_file","arguments":{"path":"old.py"}}';
const read = { name: 'read_file', path: 'cart.py', range: null };
const edit = (path: string | null, oldText: string, newText: string) => ({
  name: 'edit_file',
  path,
  edits: [{ oldText, newText, wholeLines: true }],
});

describe('tool calls', () => {
  it.each<Scripted>([
    READ,
    `Let me look.\n\`\`\`json\n${READ}\n\`\`\``,
    JSON.stringify(JSON.parse(READ), null, 2),
    `<tool_call>\n${READ}\n</tool_call>`,
    `I will look.<tool_call>${READ}`,
    '<function=read_file>\n<parameter=path>\ncart.py\n</function>',
    '<tool_call><function=read><parameter=path>cart.py</parameter></function></tool_call>',
    '<function=read_file>{"path":"cart.py"}</function>',
    '[TOOL_CALLS]read_file[ARGS]{"path":"cart.py"}',
    `[TOOL_CALLS][${READ}]`,
    `[TOOL_REQUEST]${READ}[END_TOOL_REQUEST]`,
    '{"type":"function","function":{"name":"read_file","arguments":"{\\"path\\":\\"cart.py\\"}"}}',
    '{"name":"read_file","parameters":{"file_path":"./cart.py"}}',
    'READ cart.py',
    '```\nREAD `cart.py`\n```',
    { ...calls(['read_file', { path: 'cart.py' }]), text: READ },
    calls(['Read_File', '{"path":"cart.py"}']),
    calls(['functions.read_file', JSON.stringify('{"path":"cart.py"}')]),
    `<think>maybe <tool_call>${DELETE}</tool_call>, no</think>${READ}`,
    `maybe\nDELETE old.py\n<tool_call>{"name": no</think>\n${READ}`,
    `draft:\n<<<<<<< SEARCH\nno</think>\n${READ}`,
    `${READ}\n<think>then\nDELETE old.py`,
  ])('runs one read for %j', (reply) => {
    expect(actions(reply)).toEqual([read]);
  });

  it.each([
    `Never send ${DELETE} here.`,
    `A call like \`${DELETE}\` would be bad.`,
    `Do not do this:\n\`\`\`json\n${DELETE}\n\`\`\``,
    `For example:\n<tool_call>${DELETE}</tool_call>`,
    `Here is one.\n${DELETE}\nThat is how a file goes.`,
    `<tool_call>${DELETE}</tool_call>\nThat is what I must not do.`,
    'I should not write:\nDELETE old.py',
    '{"name":"write_file","arguments":{"path":"hi.py","content":"print("hi")"}}',
    '<function=write_file>\n<parameter=path>\na.py\n</parameter>\n<parameter=content>\nx = 1\n</function>',
    '<function=write_file><parameter=path>a.py</parameter><parameter=content>x = 1',
    calls(['write_file', '{"path":"hi.py","content":"print("hi")"}']),
    calls(['write_file', { path: 'a.py' }]),
    calls(['write_file', { path: 'a.py', content: null }]),
    calls(['write_file', { path: 'a.json', content: { a: 1 } }]),
    calls(['edit_file', { path: 'a.py', old_text: 'a' }]),
    'a.py\n<<<<<<< SEARCH\na\n=======\nb',
    'a.py\n<<<<<<< SEARCH\na\n>>>>>>> REPLACE',
  ])('runs nothing of %j', (reply) => {
    expect(names(reply)).toEqual(['malformed']);
  });

  it.each([DELETE, `It is not used any more.\n<tool_call>${DELETE}</tool_call>`, 'Removing it:\nDELETE old.py'])(
    'runs the deletion in %j',
    (reply) => {
      expect(actions(reply)).toEqual([{ name: 'delete_file', path: 'old.py' }]);
    },
  );

  it('leaves other JSON alone', () => {
    expect(actions('```json\n{"name": "shop", "version": "1.0.0"}\n```')).toEqual([]);
  });

  it('lists the real tools for an unknown one', () => {
    expect(actions(calls(['browse_repo', {}]))).toEqual([
      { name: 'malformed', problem: expect.stringContaining('read_file, search') },
    ]);
  });

  it('decodes by the schema, and content stays a string', () => {
    const edits = JSON.stringify([{ old_text: '1', new_text: '[2]' }]);
    const reply = calls(
      ['read_file', { path: 'a', start: '12', end: 20 }],
      ['edit_file', { path: 'a', edits }],
      ['write_file', { path: 'b', content: '{"a": 1}' }],
    );
    expect(actions(reply)).toEqual([
      { name: 'read_file', path: 'a', range: { from: 12, to: 20 } },
      { name: 'edit_file', path: 'a', edits: [{ oldText: '1', newText: '[2]', wholeLines: false }] },
      { name: 'write_file', path: 'b', content: '{"a": 1}' },
    ]);
  });

  it('keeps the indentation and last line end of an XML parameter', () => {
    const reply =
      '<function=write_file>\n<parameter=path>\na\n</parameter>\n<parameter=content>\n  12\n\n</parameter>\n</function>';
    expect(actions(reply)).toEqual([{ name: 'write_file', path: 'a', content: '  12\n' }]);
  });
});

describe('blocks', () => {
  it.each([
    'cart.py',
    '**cart.py**',
    '`cart.py`:',
    '### cart.py',
    'File: cart.py',
    '**File:** `cart.py`',
    './cart.py',
    'cart.py\n```python',
    '```python\ncart.py',
    '```python:cart.py',
    'cart.py:10-80 of 900',
    'Now change `cart.py` like so:',
  ])('finds the path in %j', (heading) => {
    expect(actions(`Sure.\n\n${block(heading, 'a', 'b')}\`\`\``)).toEqual([edit('cart.py', 'a\n', 'b\n')]);
  });

  it('carries a path to the next block, but takes none from prose', () => {
    const reply =
      block('my cart.py', 'a', 'b') + block('', 'c', '') + block('And then this:', 'e', 'f') + block('Fix:', 'g', 'h');
    expect(actions(reply)).toEqual([
      edit('my cart.py', 'a\n', 'b\n'),
      edit('my cart.py', 'c\n', ''),
      edit(null, 'e\n', 'f\n'),
      edit(null, 'g\n', 'h\n'),
    ]);
  });

  it('takes fences, tags, calls and commands inside a block for content', () => {
    const content = `Title\n=======\n\`\`\`sh\na\n\`\`\`\n</think>\n<think>\n${DELETE}\nDELETE old.py\nDONE\n\`\`\`\nb\n\`\`\``;
    expect(actions(`\`\`\`\n${block('README.md', '', content)}\`\`\``)).toMatchObject([
      edit('README.md', '', `${content}\n`),
    ]);
  });

  it('reads one that is indented or has CRLF', () => {
    const reply = block('cart.py', 'a', '  b').replace(/^/gm, '   ').replaceAll('\n', '\r\n');
    expect(actions(reply)).toEqual([edit('cart.py', 'a\n', '  b\n')]);
  });

  it('runs once what came as a block and as a call', () => {
    const reply = {
      ...calls(['edit_file', { path: 'cart.py', old_text: 'a', new_text: 'b' }]),
      text: block('cart.py', 'a', 'b'),
    };
    expect(names(reply)).toEqual(['edit_file']);
  });

  it('reads every command', () => {
    expect(
      actions('READ a.py:10-80\nGREP def \\w+\nMOVE my cart.py -> b.py\nDELETE c.py\n**DONE**\nGIVE UP: no way'),
    ).toEqual([
      { name: 'read_file', path: 'a.py', range: { from: 10, to: 80 } },
      { name: 'search', pattern: 'def \\w+', path: null },
      { name: 'move_file', path: 'my cart.py', to: 'b.py' },
      { name: 'delete_file', path: 'c.py' },
      { name: 'finish' },
      { name: 'give_up', reason: 'no way' },
    ]);
  });
});

it.each([
  ['check the total first</think>Done.', 'Done.'],
  ['<think>a</think>\n\nIt strips `<think>` and `</think>`.', 'It strips `<think>` and `</think>`.'],
  ['[THINK]a[/THINK]b', 'b'],
])('keeps thoughts out of %j', (reply, text) => {
  expect(parse(reply).text).toBe(text);
});
