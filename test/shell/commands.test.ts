import { beforeAll, describe, expect, test } from 'vitest';
import { ENGINES, eventually, manyFiles, markedSleep, testSandboxes } from '../sandbox/support.ts';
import { overlayOf, snapshotOf } from '../support/repo.ts';
import { shellOn } from './support.ts';

const FILES = {
  '.gitignore': 'dist/\n',
  'README.md': 'Read me\n',
  'run.sh': { executable: 'echo ran\n' },
  'pkg/.gitignore': '*.gen\n',
  'pkg/a.py': 'old = 1\n',
  'pkg/b.py': 'other = 2\n',
  'pkg/odd näme\n.py': 'old\n',
  'pkg/link': { link: 'a.py' },
  'tests/node_modules/fixture.js': 'old\n',
};

describe.each(ENGINES)('%s', (engine) => {
  const sandboxes = testSandboxes();
  const open = async (files = FILES, options = {}) => shellOn(sandboxes, engine, await snapshotOf(files), options);

  describe.each([
    ['a small repository', {}],
    ['a large one', manyFiles()],
  ])('in %s', (_, more) => {
    let run: Awaited<ReturnType<typeof open>>['run'];
    beforeAll(async () => {
      ({ run } = await open({ ...FILES, ...more }));
    });

    test('brings back only the files that differ, though sed writes them all', async () => {
      const { status, changes } = await run("find . -type f -print0 | xargs -0 sed -i 's/old/new/'");
      expect(status).toBe(0);
      expect(changes).toEqual(
        overlayOf({ 'pkg/a.py': 'new = 1\n', 'pkg/odd näme\n.py': 'new\n', 'tests/node_modules/fixture.js': 'new\n' }),
      );
    });

    test('sees moves, modes, links and deletions', async () => {
      const { changes } = await run('mv pkg/b.py b.py; chmod -x run.sh; ln -sf ../b.py pkg/link; rm README.md');
      const moved = { 'pkg/b.py': null, 'b.py': 'other = 2\n' };
      expect(changes).toEqual(
        overlayOf({ ...moved, 'run.sh': 'echo ran\n', 'pkg/link': { link: '../b.py' }, 'README.md': null }),
      );
    });

    test('starts each command from the tree that it is given', async () => {
      await run('rm -r pkg README.md; mkdir -p README.md/x lib; echo x >lib/new.py; echo y >README.md/x/y');
      const edits = { 'pkg/b.py': 'edited\n', 'run.sh': null };
      const { output, changes } = await run('cat pkg/link pkg/b.py README.md; ls -d lib run.sh 2>/dev/null', edits);
      expect(output).toBe('old = 1\nedited\nRead me');
      expect(changes.size).toBe(0);
      expect((await run('./run.sh; cat pkg/b.py')).output).toBe('ran\nother = 2');
    });
  });

  test('starts with the first command, keeps /tmp, and ends when it is closed', async () => {
    const { run, shell, opened } = await open();
    expect(opened).toEqual([]);
    await run('echo kept >/tmp/note');
    expect(await run('cat /tmp/note; cat; exit 3')).toMatchObject({ output: 'kept', status: 3 });
    expect((await run('no-such-program')).status).toBe(127);
    expect(await opened[0].memoryBytes()).toBeGreaterThan(0);
    await shell.close();
    await eventually(() => opened[0].memoryBytes()).toBe(0);
  });

  test('keeps new work, and leaves caches, ignored files and scratch in the folder', async () => {
    const { step } = await open();
    const made = 'dist/x pkg/x.gen pkg/__pycache__/a.pyc node_modules/m/i.js target/CACHEDIR.TAG target/debug/x';
    const { changes, output } = await step(
      `for f in ${made} repro.py pkg/c.py tests/test_c.py; do mkdir -p $(dirname $f); echo 'print(7)' >$f; done
      sed -i.bak s/old/new/ pkg/a.py; mkfifo pkg/pipe`,
    );
    expect([...changes.keys()].sort()).toEqual(['pkg/a.py', 'pkg/c.py', 'tests/test_c.py']);
    expect(output).toMatch(/^\[Scratch, and not part of your change: pkg\/a.py.bak, repro.py\. /);
    const again = await step('python3 repro.py; echo >target/debug/y; echo >>repro.py');
    expect(again).toEqual({ status: 0, output: '7', changes: new Map() });
  });

  test('shows the head and the tail, plainly, with paths from the top of the repository', async () => {
    const { run } = await open();
    const { output } = await run(`printf '\\033[31m%s\\033[0m\\n' "$PWD/pkg/a.py" "$PWD" /my/work/x; seq 100000`);
    expect(output).toMatch(/^pkg\/a.py\n\.\n\/my\/work\/x\n1\n.*\n\[58\d,\d{3} bytes of output cut\]\n.*\n100000$/s);
    expect(output.length).toBeLessThanOrEqual(6000);
  });

  test('ends a command at its time, with all that it started, and goes on', async () => {
    const { run } = await open(FILES, { seconds: 2 });
    const sleeper = markedSleep();
    const late = await run(`echo kept >/tmp/note; echo began; trap '' TERM; setsid ${sleeper.command} & sleep 100`);
    expect(late).toMatchObject({
      status: null,
      output: expect.stringMatching(/^began\n\[The command was ended after 2/),
    });
    expect(sleeper.isRunning()).toBe(false);
    expect((await run('cat /tmp/note')).output).toBe('kept');
  });

  test('ends on a cancel', async () => {
    const { run } = await open();
    const [sleeper, cancel] = [markedSleep(), new AbortController()];
    const outcome = run(sleeper.command, {}, cancel.signal).catch((error) => error);
    await eventually(sleeper.isRunning).toBe(true);
    cancel.abort(new Error('cancelled'));
    expect(await outcome).toBe(cancel.signal.reason);
    await eventually(sleeper.isRunning).toBe(false);
  });

  test('says why it takes nothing, and starts afresh', async () => {
    const { run } = await open();
    for (const [command, why] of [
      ['cd pkg; seq 2001 | xargs touch', 'it changed over 2,000 files'],
      ['head -c 33M /dev/zero >pkg/big', 'the files that it changed are over 32 MiB'],
      ['chmod 0 pkg', 'it left files that cannot be read'],
      ['kill -9 $PPID', 'it was stopped (killed)'],
    ]) {
      const { changes, output } = await run(`cat pkg/a.py; echo x >pkg/a.py; ${command}`);
      expect(output).toContain(`old = 1\n[Nothing that the command changed is kept, because ${why}.`);
      expect(changes.size).toBe(0);
    }
    await run('echo x >pkg/a.py; chmod a-w pkg');
    expect((await run('cat pkg/a.py')).output).toBe('old = 1');
  });

  test('builds before a command that runs code, once for each tree, and takes nothing that the build wrote', async () => {
    const build = [['sh', '-c', 'echo >>/tmp/builds; cp pkg/a.py pkg/built.py; ! grep broken pkg/a.py']];
    const { run } = await open(FILES, { build, env: { GREETING: 'hello' } });
    const look = 'python3 -c "from pkg.built import old; print(old)"; wc -l </tmp/builds';
    expect((await run('echo $GREETING; cat pkg/built.py 2>/dev/null')).output).toBe('hello');
    expect(await run(look)).toMatchObject({ output: '1\n1', changes: new Map() });
    expect((await run(look)).output).toBe('1\n1');
    expect((await run(look, { 'pkg/a.py': 'old = 5 # broken\n' })).output).toBe(
      '5\n2\n[The build failed before this command:\nold = 5 # broken]',
    );
  });
});

test('git sees the changes since the snapshot, in a repository of one commit', async () => {
  const { run } = await shellOn(testSandboxes(), 'bubblewrap', await snapshotOf(FILES));
  const edits = { 'pkg/a.py': 'new = 1\n', 'pkg/c.py': 'new\n' };
  const { output, changes } = await run(
    'git grep -l new; git diff --name-only; git log --format=%s; git mv pkg/c.py pkg/d.py',
    edits,
  );
  expect(output.split('\n')).toEqual(['pkg/a.py', 'pkg/c.py', 'pkg/a.py', 'Before this task']);
  expect(changes).toEqual(overlayOf({ 'pkg/c.py': null, 'pkg/d.py': 'new\n' }));
});
