import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installedPath } from '../../main/platform/install.ts';
import { choresToBranch, WORD_FIXES, WORDS_REPO } from '../support/batch.ts';
import { block } from '../support/example.ts';
import { git, gitRepo } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';

test('chores that clash go from one command to one branch on which the tests pass, and nothing else is touched', async () => {
  const repo = gitRepo({ ...WORDS_REPO, '.understudy.toml': 'checks = ["python3 -m unittest -q"]\n' });
  const { jobs, commits, requests, isUntouched } = await choresToBranch(repo, WORD_FIXES);
  expect([jobs.length, commits.length, requests, isUntouched]).toEqual([4, 4, 6, true]);
  git(repo, 'checkout', '--quiet', '--force', 'night');
  expect(spawnSync('python3', ['-m', 'unittest', '-q'], { cwd: repo }).status).toBe(0);
});

const NAMES = ['a', 'b', "it's $& c", 'd'];
const EACH = [
  'Mend {}',
  '--each',
  'parts/*.py',
  '--check',
  'python3 {}',
  '--check',
  'sh -c "test -f {}"',
  '--write',
  '{}',
];

async function session() {
  const model = await startScriptedModel(({ prompt }) =>
    block(/^Task: Mend (.*)/m.exec(prompt)[1], 'assert 1 + 1 == 3', 'assert 1 + 1 == 2'),
  );
  const user = newUser(`default_model = "scripted"\n${model.profile()}`);
  onTestFinished(async () => {
    await user.stop();
    await model.stop();
  });
  const repo = gitRepo(Object.fromEntries(NAMES.map((name) => [`parts/${name}.py`, 'assert 1 + 1 == 3\n'])));
  git(repo, 'config', 'user.name', 'Ada');
  git(repo, 'config', 'user.email', 'ada@example.com');
  return { user, repo, cli: (...args) => user.cli(repo, ...args) };
}

/** Runs `review` on a real terminal, and types the next answer at each question. */
async function walk(user, cwd, answers) {
  const program = [process.execPath, installedPath('bin', 'understudy.js'), 'review'];
  const child = spawn('python3', ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', ...program], {
    cwd,
    env: user.env,
  });
  let [shown, answered] = ['', 0];
  for await (const chunk of child.stdout) {
    shown += chunk;
    const asked = shown.match(/quit >|may be empty\)|should change\?|\[y\/N\]/g)?.length ?? 0;
    if (asked > answered) child.stdin.write(`${answers[answered++] ?? 'q'}\n`);
  }
  return shown;
}

test('--each makes a task of each file, and the batch is named by its id', async () => {
  const { cli } = await session();
  await cli('pause');
  const { json: jobs } = await cli('submit', ...EACH, '--json');
  expect(jobs.map(({ objective }) => objective)).toEqual(NAMES.toSorted().map((name) => `Mend parts/${name}.py`));
  const { id } = jobs[0].batch;
  expect((await cli('show', id)).stdout).toMatch(new RegExp(`^batch ${id}  Mend {}\n[\\s\\S]*0 of 4 done`));
  expect((await cli('cancel', id, '--json')).json.progress).toMatchObject({ ended: 4, failed: 0 });
  expect(await cli('wait', id, '--json')).toMatchObject({ status: 1, json: { length: 4 } });
  expect((await cli('delete', id, '--json')).json.deleted).toHaveLength(4);

  expect((await cli('submit', 'Mend {}', '--each', 'parts/a.py', '--check', 'true', '--json')).json).toHaveLength(1);
  for (const [args, message] of [
    [['submit', 'Mend it', '--each', 'parts/*'], 'has no {}'],
    [['submit', 'Mend {}', '--each', 'prats/a.py'], 'Did you mean "parts/a.py"'],
    [['show', id], 'no batch'],
    [['review', '--accept', 'abc'], 'ID:HASH'],
  ])
    expect(await cli(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('review lists with no terminal, accepts several by their hashes, and walks a person through the rest', async () => {
  const { cli, user, repo } = await session();
  const ran = await cli('run', ...EACH);
  expect(ran).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/4 of 4 done · 4 to review\nNext {2}understudy review b-/),
  });
  const [a, b] = (await cli('review')).stdout.match(/^\w{6}:\w{12}/gm);
  const some = await cli('review', '--accept', a, `${b.slice(0, 7)}000000`, '--apply', '--json');
  expect(some).toMatchObject({ status: 2, json: [{ integration: 'applied' }, { error: { code: 'wrong-hash' } }] });

  const shown = await walk(user, repo, ['', 'c', 'r', 'not this one', 's']);
  expect(shown).toMatch(/3 to review: Mend parts\/b\.py[\s\S]*\+assert 1 \+ 1 == 2[\s\S]*1 job to decide on/);
  expect(git(repo, 'show', '--name-only', '--format=').trim()).toBe('parts/b.py');
  expect(readFileSync(join(repo, 'parts/d.py'), 'utf8')).toContain('== 3');
  expect((await cli('review', '--json')).json).toMatchObject([{ objective: "Mend parts/it's $& c.py" }]);
});
