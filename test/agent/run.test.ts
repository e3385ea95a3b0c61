import { describe, expect, it } from 'vitest';
import type { Ran } from '../../main/agent/attempt.ts';
import { parseReply } from '../../main/agent/reply/parse.ts';
import { entryOf } from '../../shared/timeline.ts';
import { block, calls, type Play, play, type Scripted } from './harness.ts';

const fence = (text: string, tag = '') => `\`\`\`${tag}\n${text}\n\`\`\``;
const isFile = (path: string) => ['a.py', 'Dockerfile', 'build.sh'].includes(path);
function actions(reply: Scripted) {
  const given = typeof reply === 'string' ? { text: reply } : reply;
  return parseReply({ text: '', calls: [], ...given }, isFile).steps.map(({ action }) => action);
}
const names = (reply: Scripted) => actions(reply).map(({ name }) => name);
const FIX = block('a.py', 'x = 1', 'x = 2');

describe('reading a command', () => {
  it.each<Scripted>([
    'RUN ls -l',
    'Let me look.\nRUN: ls -l\nThen I will know.',
    '`RUN ls -l`',
    'RUN `ls -l`',
    '**RUN** `ls -l`',
    `RUN\n${fence('ls -l', 'bash')}`,
    `RUN:\n\n${fence('ls -l')}`,
    `RUN ${fence('ls -l', 'sh')}`,
    fence('RUN ls -l'),
    fence('RUN ls -l', 'bash'),
    'run(ls -l)',
    'run("ls -l")',
    "`run(command='ls -l')`",
    fence('run(command="ls -l")', 'tool_code'),
    `Let me see what is beside \`a.py\`:\n${fence('ls -l', 'bash')}`,
    fence('$ ls -l', 'sh'),
    '<function=execute_bash>\n<parameter=command>\nls -l\n</parameter>\n</function>',
    '<execute_command>\n<command>ls -l</command>\n<requires_approval>false</requires_approval>\n</execute_command>',
    ...['Bash', 'shell', 'run_command', 'run_shell_command', 'terminal'].map((name) =>
      calls([name, { command: 'ls -l' }]),
    ),
    calls(['exec_command', { cmd: 'ls -l', workdir: '.' }]),
    calls(['container.exec', { cmd: ['bash', '-lc', 'ls -l'] }]),
    calls(['shell', { command: '["ls", "-l"]' }]),
  ])('takes %j', (reply) => {
    expect(actions(reply)).toEqual([{ name: 'run', command: 'ls -l' }]);
  });

  it.each([
    'sed -i s/a/b/ \\\n  a.py',
    'cd a &&\nls',
    'cat > b.json <<\'EOF\'\n{"name": "search"}\nit\'s\nDONE\nEOF',
    'python -c "\nimport a\nprint(a.x)\n"',
    'for f in *.py; do\n  wc "$f"\ndone',
    "ls # what's here",
    'grep -rn if .',
    'echo `date`',
  ])('finds the end of %j', (command) => {
    const wanted = [{ name: 'run', command }, { name: 'finish' }];
    expect(actions(`RUN ${command}\nThat's all.\nDONE`)).toEqual(wanted);
    expect(actions(`${fence(command, 'bash')}\nDONE`)).toEqual(wanted);
  });

  it('quotes a list of arguments, and enters its folder', () => {
    expect(actions(calls(['shell', { command: ['grep', "it's $x"], workdir: 'my app' }]))).toEqual([
      { name: 'run', command: "cd 'my app' && grep 'it'\\''s $x'" },
    ]);
  });

  it.each<[string, string[]]>([
    [block('Dockerfile', 'RUN a', 'RUN b'), ['edit_file']],
    [`Dockerfile\n${fence('RUN make')}`, ['write_code']],
    [fence('RUN make', 'dockerfile'), ['write_code']],
    [fence('FROM node\n\n# Build\nRUN make'), ['write_code']],
    [`The Dockerfile has:\n${fence('RUN make')}`, ['write_code']],
    [fence('-RUN a\n+RUN b\n RUN c', 'diff'), ['edit_file']],
    [fence('run("ls")', 'python'), ['write_code']],
    ['def run(x):\n    pass\n\nrun("ls")', ['write_code']],
    ['FROM node\nRUN make', []],
    ['RUN the tests again', []],
    ['`RUN make` is the line that fails', []],
    ['`RUN` fails here', []],
    ['Then RUN pytest', []],
    ['RUN shell command', ['malformed']],
    ['RUN cat > a.py <<EOF\nx', ['malformed']],
    [`RUN echo it's\n${FIX}That's it.`, ['run', 'edit_file']],
    [`${FIX}Run the tests with:\n${fence('pytest', 'bash')}`, ['edit_file']],
    [`${fence('def f():\n    pass', 'python')}\n${fence('pytest', 'bash')}`, ['write_code']],
    [`${fence('def f():\n    pass', 'python')}\nRUN pytest`, ['write_code', 'run']],
    [`You can check it with:\n${fence('pytest', 'bash')}\nDONE`, ['finish']],
    [fence('$ pytest\n1 failed', 'bash'), []],
    [`Change \`build.sh\` to this:\n${fence('rm -r out', 'bash')}`, []],
    [`build.sh\n${fence('rm -r out', 'bash')}`, ['write_code']],
    [`RUN pytest\nRUN pytest\n${FIX}RUN pytest`, ['run', 'edit_file', 'run']],
    ["RUN apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: a.py\n*** End Patch\nEOF", ['delete_file']],
  ])('reads %j as %j', (reply, wanted) => {
    expect(names(reply)).toEqual(wanted);
  });
});

describe('running a command', () => {
  const files = { 'a.py': 'x = 1\n', 'b.json': '{}', 'test_a.py': 'assert x\n', 'old.py': '' };
  const file = (text: string, mode = 'file') => ({ bytes: Buffer.from(text), mode });
  const SED = { changes: new Map([['a.py', file('x = 2\n')]]) };
  async function playWith(results: Partial<Ran>[], replies: Scripted[], rest: Partial<Play> = {}) {
    const given: [string, string[]][] = [];
    const shell = {
      async run(command, overlay) {
        return {
          status: 0,
          output: '',
          changes: new Map(),
          ...results[given.push([command, [...overlay.keys()]]) - 1],
        };
      },
    };
    return { given, ...(await play({ files, shell, replies, ...rest })) };
  }

  it('finishes a change in one request, though a closing grep finds nothing', async () => {
    const run = await playWith([SED, { status: 1 }], ['RUN cd /testbed && sed\nRUN grep\nDONE'], { kind: 'refactor' });
    expect([run.changed, run.prompts.length]).toEqual([{ 'a.py': 'x = 2\n' }, 1]);
    expect(run.given).toEqual([
      ['sed', []],
      ['grep', ['a.py']],
    ]);
    expect(entryOf(run.events[0])).toMatchObject({
      title: 'Ran a command',
      detail: 'cd /testbed && sed · exit status 0 · 1 file changed',
    });
  });

  it.each([
    [2, 'Exit 2.'],
    [null, 'It ran out of time, and was stopped.'],
  ])('does not finish after status %j', async (status, said) => {
    const run = await playWith([{ ...SED, status, output: 'no b.py\n' }], ['RUN sed\nDONE', 'DONE'], {
      kind: 'refactor',
    });
    expect(run.told[0]).toContain(`${said}\nno b.py\nChanged a.py.\n`);
    expect(run.code).toBe('done');
  });

  it('ends a green fix whatever the command after its edit did, and with no shell', async () => {
    const replies = [`${FIX}RUN pytest`];
    for (const run of [await playWith([{ status: 127, output: 'not found' }], replies), await play({ files, replies })])
      expect([run.code, run.prompts.length, run.leftOut]).toEqual(['done', 1, []]);
    expect((await play({ files, replies: ['RUN ls'] })).told).toEqual(['Refused. There is no shell here.']);
  });

  it('holds each change to the rules of an edit', async () => {
    const changes = new Map([
      ...SED.changes,
      ['test_a.py', file('')],
      ['b.json', file('{')],
      ['link', file('a.py', 'symlink')],
      ['vault/x.py', file('')],
      ['A.py', file('')],
      ['old.py/new.py', file('y\n')],
      ['old.py', null],
    ]);
    const task = { held_out: { files: 'vault/**', checks: 'check' } };
    const run = await playWith([{ changes }], ['RUN sed', 'DONE'], { task });
    expect(run.changed).toEqual({ 'a.py': 'x = 2\n', 'old.py': null, 'old.py/new.py': 'y\n' });
    expect(run.leftOut.map(({ path }) => path)).toEqual(['test_a.py', 'link', 'vault/x.py', 'A.py', 'b.json']);
    expect(run.told[0]).toContain('refused and undone:\ntest_a.py is protected.\n');
  });

  it('keeps a link that a command has turned into a copy', async () => {
    const changes = new Map([['0.py', file('x = 2\n')], ['1.py', file('x = 3\n')], ...SED.changes]);
    const linked = { ...files, '0.py': { link: 'a.py' }, '1.py': { link: 'a.py' } };
    const run = await playWith([{ changes }], ['RUN sed', 'DONE'], { files: linked });
    expect([run.changed, run.leftOut.map(({ path }) => path)]).toEqual([{ 'a.py': 'x = 2\n' }, ['1.py']]);
  });

  it('takes a command that changes nothing for a look', async () => {
    const results = [1, 2, 3].map((n) => ({ status: 1, output: `1 failed in 0.${n}s` }));
    const run = await playWith(results, Array(3).fill('RUN pytest'));
    expect(run.told).toEqual(['Exit 1.\n1 failed in 0.1s', expect.stringMatching(/^The same as before/)]);
    expect([run.code, run.checked]).toEqual(['stuck', []]);
  });

  it('lets a file that it changed be rewritten only once it has been seen again', async () => {
    const write = calls(['write_file', { path: 'a.py', content: 'x = 3\n' }]);
    const run = await playWith([SED, { output: 'x = 2\n' }], ['RUN sed', write, 'RUN cat ./a.py', write], {
      task: { context: 'a.py' },
      green: (changed) => changed['a.py'] === 'x = 3\n',
    });
    expect(run.told[1]).toContain('not seen all');
    expect(run.changed).toEqual({ 'a.py': 'x = 3\n' });
  });

  it("shares the model's room between the commands of a reply", async () => {
    const output = `first\n${'some line\n'.repeat(900)}last`;
    const run = await playWith(Array(3).fill({ output }), ['RUN x\nRUN y\nRUN z'], { profile: { context: 11_000 } });
    expect(run.told[0].match(/first\n[^[]+\[[\d,]+ characters left out\]\n[^[]+?last/g)).toHaveLength(3);
    expect(run.told[0].length).toBeLessThan(6000);
  });
});

it('the timeline says once that a file was created or moved', async () => {
  const { events } = await play({
    files: { 'a.py': 'x = 1\n' },
    replies: [`${block('b.py', '', 'y = 1')}MOVE a.py -> c.py`],
  });
  expect(events.map(entryOf)).toEqual([
    { title: 'Created b.py', blocks: [] },
    { title: 'Moved a.py to c.py', blocks: [] },
  ]);
});
