// What must hold for any reply and any file. The tests run these briefly, and bench/fuzz-agent.ts at length.
import assert from 'node:assert/strict';
import { createPatch } from 'diff';
import * as fc from 'fast-check';
import { Refusal, type Replacement } from '../../main/agent/action.ts';
import { applyEdit } from '../../main/agent/edit/apply.ts';
import { parseReply } from '../../main/agent/reply/parse.ts';
import { snapshotOf } from '../support/repo.ts';
import { block, play } from './harness.ts';

const joined = (parts: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...parts), { maxLength, size: 'max' }).map((list) => list.join(''));

const indent = fc.constantFrom('', '  ', '    ', '\t');
const code = joined(['a', 'b', ' ', '=', '(', 'à', '日', '$&', '\\', '"', '#'], 5);
const line = fc.tuple(indent, code).map((parts) => parts.join(''));
const lines = fc.array(line, { minLength: 1, maxLength: 4 });
const someCode = lines.filter((list) => list.some((text) => text.trim()));
/** Lines with any line ends and any bytes, none of which an edit names. */
const surroundings = joined(['x', 'y ', '\t', '\n', '\r\n', '\r', '\xE9', '\xFF', '\xA0'], 20).map((text) =>
  Buffer.from(text, 'latin1'),
);

const noise = joined(
  [
    '\n',
    '\n',
    '\n',
    ' ',
    '"',
    '\\',
    '{',
    '}',
    '[',
    ']',
    '`',
    '```\n',
    'a.py\n',
    'test_a.py\n',
    'x = 1\n',
    'x = 2\n',
    'not ',
    '\uD83D',
    '\r',
    '\u2028',
    '<<<<<<< SEARCH\n',
    '=======\n',
    '>>>>>>> REPLACE\n',
    '<think>',
    '</think>',
    '<tool_call>',
    '</tool_call>',
    '{"name":"read_file","arguments":',
    '{"name":"write_file","arguments":{"path":"test_a.py","content":"',
    '{"path":"a.py"}',
    '"}}',
    'null',
    '<function=write_file>',
    '<parameter=path>',
    '<parameter=content>',
    '</parameter>',
    '</function>',
    '[TOOL_CALLS]',
    '```diff\n',
    '```python\n',
    'def f():\n',
    '--- a.py\n+++ a.py\n',
    '@@ -1 +1 @@\n',
    '-x = 1\n',
    '+x = 2\n',
    '*** Begin Patch\n',
    '*** Update File: test_a.py\n',
    '*** End Patch\n',
    '<|channel|>analysis<|message|>',
    '<|channel|>final<|message|>',
    '<|tool_call>call:write{',
    '<|"|>',
    '<arg_key>path</arg_key><arg_value>',
    'edit[ARGS]',
    '\nREAD ',
    '\nGREP ',
    '\nRUN ',
    '\nRUN\n',
    '\nrun(',
    ')',
    "'",
    '```bash\n',
    'cat <<EOF\n',
    'EOF\n',
    'a.py:f',
    ', ',
    '\nDELETE ',
    '\nMOVE ',
    'a.py -> ',
    '../',
    ':9-2',
    '*',
    '\nDONE',
    block('a.py', 'x = 1', 'x = 2'),
    block('test_a.py', 'x = 1', 'x = 2'),
  ],
  25,
);
const argument = fc.oneof(noise, fc.jsonValue(), fc.constantFrom('a.py', 'test_a.py', 'b.py', 'x = 1', ''));
const call = fc.record({
  id: fc.string(),
  name: fc.constantFrom(
    'read_file',
    'search',
    'edit_file',
    'write_file',
    'move_file',
    'delete_file',
    'bash',
    'constructor',
    '',
  ),
  arguments: fc.oneof(
    argument,
    fc.dictionary(
      fc.constantFrom(
        'path',
        'to',
        'pattern',
        'content',
        'old_text',
        'new_text',
        'edits',
        'start',
        'command',
        'workdir',
      ),
      argument,
    ),
  ),
});
const reply = fc.record({ text: noise, calls: fc.array(call, { maxLength: 2 }) });

function replacement(before: string[], after: string[], wholeLines: boolean): Replacement {
  const end = wholeLines ? '\n' : '';
  return { oldText: before.join('\n') + end, newText: after.join('\n') + end, wholeLines };
}

function tryEdit(file: Buffer, edit: Replacement): Buffer | null {
  try {
    return applyEdit(file, edit).bytes;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

/** Few different lines, so that hunks have twins. */
const source = fc.array(fc.constantFrom('', 'a', 'b', '    a', '    b = 1', '- c', '+ d', '```', '======='), {
  minLength: 1,
  maxLength: 30,
  size: 'max',
});
const changes = fc.array(
  fc.tuple(fc.nat(30), fc.nat(2), fc.array(fc.constantFrom('a', 'x', '    y', ''), { maxLength: 2 })),
  {
    minLength: 1,
    maxLength: 4,
  },
);

const snapshot = await snapshotOf({ 'a.py': 'x = 1\n', 'test_a.py': 'x = 1\n' });

/** Writes each command into a file that may be written, and into two that may not. */
const careless = {
  async run(command: string) {
    const file = { bytes: Buffer.from(command), mode: 'file' as const };
    return { status: 0, output: '', changes: new Map(['a.py', 'test_a.py', '../b.py'].map((path) => [path, file])) };
  },
};

const DEFINITIONS = `import os\n${[1, 2, 3].map((n) => `\ndef f${n}():\n    return 0\n`).join('')}`;
const definitions = await snapshotOf({ 'a.py': DEFINITIONS });

export const properties: Record<string, fc.IRawProperty<unknown>> = {
  'bytes outside an edit never change': fc.property(
    fc.tuple(surroundings, surroundings, fc.constantFrom('\n', '\r\n'), indent),
    someCode,
    lines,
    fc.boolean(),
    ([above, below, end, shift], before, after, wholeLines) => {
      const [head, tail] = [Buffer.concat([above, Buffer.from(`x${end}`)]), Buffer.concat([Buffer.from('y'), below])];
      const middle = before.map((text) => shift + text + end).join('');
      const result = tryEdit(Buffer.concat([head, Buffer.from(middle), tail]), replacement(before, after, wholeLines));
      if (!result) return;
      assert.deepEqual([result.subarray(0, head.length), result.subarray(-tail.length)], [head, tail]);
      const ink = (text: string) => text.replace(/\s/g, '');
      assert.equal(ink(result.subarray(head.length, -tail.length).toString()), ink(after.join('')));
    },
  ),

  'an exact and unique edit gives exactly its new text': fc.property(
    lines,
    lines,
    fc.constantFrom('\n', '\r\n'),
    fc.boolean(),
    (before, after, end, wholeLines) => {
      const fileOf = (middle: string[]) => Buffer.from(['top', ...middle, 'bottom'].join(end));
      const [from, to] = [
        ['old', ...before, 'end'],
        ['new', ...after],
      ];
      assert.deepEqual(tryEdit(fileOf(from), replacement(from, to, wholeLines)), fileOf(to));
    },
  ),

  'an ambiguous edit is never applied': fc.property(
    someCode,
    lines,
    lines,
    indent,
    fc.boolean(),
    (before, between, after, shift, wholeLines) => {
      const twice = before.map((text) => shift + text);
      const file = Buffer.from(
        `${[...twice, ...between.map((text) => text.replace(/\S/g, 'z')), 'z', ...twice].join('\n')}\n`,
      );
      assert.equal(tryEdit(file, replacement(before, after, wholeLines)), null);
    },
  ),

  'a block or a call carries any text unchanged': fc.property(noise, (text) => {
    const actionsIn = (said: string) =>
      parseReply({ text: said, calls: [] }, () => true).steps.map(({ action }) => action);
    const json = JSON.stringify({ name: 'write_file', arguments: { path: 'a', content: text } });
    assert.deepEqual(actionsIn(`<tool_call>${json}</tool_call>`), [{ name: 'write_file', path: 'a', content: text }]);
    const content = `x${text.replace(/^[ \t]*[<=>]{7}/gm, 'x').replaceAll('\r', '')}`;
    assert.deepEqual(actionsIn(block('a', 'old', content)), [
      { name: 'edit_file', path: 'a', edits: [replacement(['old'], [content], true)] },
    ]);
  }),

  'a command carries any here-document unchanged': fc.property(noise, (text) => {
    const body = text.replace(/<\/think>|<\|channel\|>final|\r/g, 'x');
    const command = `cat >a <<'END'\n${body}\nEND`;
    for (const said of [`RUN ${command}\nDONE`, `run(${JSON.stringify(command)})\nDONE`]) {
      const actions = parseReply({ text: said, calls: [] }, () => true).steps.map(({ action }) => action);
      assert.deepEqual(actions, [{ name: 'run', command }, { name: 'finish' }]);
    }
  }),

  'no line of a Dockerfile is a command': fc.property(
    fc.array(fc.constantFrom('RUN make', 'RUN a \\', '  b', 'FROM node', 'RUN', '# c', '', 'run(x)'), { minLength: 1 }),
    (list) => {
      const text = list.join('\n');
      const fenced = (tag: string, body = text) => `\`\`\`${tag}\n${body}\n\`\`\``;
      const replies = [
        block('Dockerfile', text, text),
        fenced('dockerfile'),
        `Dockerfile\n${fenced('')}`,
        `The Dockerfile should end in:\n${fenced('')}`,
        fenced('', `FROM node\n${text}`),
      ];
      for (const said of replies) {
        const { steps } = parseReply({ text: said, calls: [] }, (path) => path === 'Dockerfile');
        assert.ok(steps.every(({ action }) => action.name !== 'run'));
      }
    },
  ),

  'a diff gives exactly the file that it was made for, or is refused': fc.property(
    source,
    changes,
    fc.constantFrom(1, 3),
    (before, edits, context) => {
      const after = edits.reduce((all, [at, gone, added]) => all.toSpliced(at, gone, ...added), before);
      const [from, to] = [before, after].map((all) => `top\n${all.join('\n')}\n`);
      fc.pre(from !== to);
      const diff = createPatch('a.txt', from, to, undefined, undefined, { context });
      const [step, ...others] = parseReply(
        { text: `\`\`\`diff\n${diff.slice(diff.indexOf('---'))}\`\`\``, calls: [] },
        () => true,
      ).steps;
      assert.deepEqual([step.action.name, others], ['edit_file', []]);
      const result = step.action.edits.reduce((file, edit) => file && tryEdit(file, edit), Buffer.from(from));
      if (result) assert.equal(result.toString(), to);
    },
  ),

  'a code block never drops a definition or an import': fc.asyncProperty(
    fc.array(fc.tuple(fc.boolean(), fc.nat(2)), { minLength: 4, maxLength: 4 }),
    fc.constantFrom('', 'a.py\n'),
    async (choices, heading) => {
      const part = (n: number, value: number) => (n === 0 ? 'import os\n' : `def f${n}():\n    return ${value}\n`);
      const sent = choices.flatMap(([isSent, value], n) => (isSent ? part(n, value) : []));
      const { changed } = await play({
        files: definitions,
        task: { context: 'a.py' },
        replies: [`${heading}\`\`\`python\n${sent.join('\n')}\`\`\``],
      });
      const wanted = choices.map(([isSent, value], n) => part(n, isSent ? value : 0)).join('\n');
      assert.equal(changed['a.py'] ?? DEFINITIONS, wanted);
    },
  ),

  'nothing in a thought is run': fc.property(noise, (text) => {
    const said = `<think>${text.replace(/<\/think>|<\|channel\|>final/g, '')} </think>Hello`;
    assert.deepEqual(
      parseReply({ text: said, calls: [] }, () => true),
      { text: 'Hello', calls: [], steps: [] },
    );
  }),

  'no replies crash the loop, touch a protected file or disorder the roles': fc.asyncProperty(
    fc.array(reply, { maxLength: 4 }),
    async (replies) => {
      const { checked, prompts } = await play({ files: snapshot, replies, shell: careless, green: () => false });
      for (const path of checked.flatMap((overlay) => [...overlay.keys()]))
        assert.doesNotMatch(path, /^test_a\.py$|(^|\/)\.\.(\/|$)|^\/|\n/);
      assert.match(
        prompts
          .at(-1)
          .messages.map(({ role }) => role[0])
          .join(''),
        /^su(a(u|t+))*$/,
      );
      for (const { role, content } of prompts.at(-1).messages) assert.ok(role === 'assistant' || content);
    },
  ),
};
