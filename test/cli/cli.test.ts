import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testDocker } from '../support/docker.ts';
import { CHECK, EXAMPLE, exampleRepo, FIX, FIXED_LINE, OBJECTIVE, STALL } from '../support/example.ts';
import { git, tempFolder } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';

const RUN = [OBJECTIVE, '--check', CHECK];

async function session(script, config = '', env = {}) {
  const model = await startScriptedModel(script);
  const user = newUser(`default_model = "scripted"\n${model.profile()}${config}`, env);
  const repo = exampleRepo();
  onTestFinished(async () => {
    await user.stop();
    await model.stop();
  });
  return {
    model,
    user,
    repo,
    cli: (...args) => user.cli(repo, ...args),
    clock: () => readFileSync(join(repo, 'clock.py'), 'utf8'),
  };
}

test('takes the main job from a failing test to an applied patch and back, in Docker', async () => {
  const { host, image } = await testDocker();
  const { cli, repo, clock } = await session([FIX], `[sandbox]\nimage = "${image}"`, { DOCKER_HOST: host });

  const run = await cli('run', ...RUN, '--json');
  expect(run).toMatchObject({ status: 0, json: { verification: 'passed', sandbox: { engine: 'docker', image } } });
  expect(run.stderr).toContain('Checks in a fresh sandbox passed');
  const { id, candidate } = run.json;

  const patch = join(tempFolder(), 'fix.patch');
  writeFileSync(patch, (await cli('diff', id)).stdout);
  git(repo, 'apply', '--check', patch);

  expect((await cli('accept', id)).status).toBe(2);
  expect((await cli('accept', id, '--hash', candidate.hash.slice(0, 8), '--apply')).stdout).toMatch(/^applied/);
  expect(clock()).toContain(FIXED_LINE);
  await cli('stop');
  expect((await cli('undo', id, '--json')).json.integration).toBe('undone');
  expect(clock()).toBe(EXAMPLE['clock.py']);
  expect((await cli('jobs', '--json')).json).toMatchObject([{ id, review: 'accepted' }]);
  expect((await cli('log', id)).stdout).toMatch(/Baseline.*failed[\s\S]*Undone/);
  expect((await cli('log', id, '--prompts')).stdout).toMatch(/Request 1.*System:.*User:.*│ Task: .*Reply:/s);
});

test('the example shows a person the diff and the next command', async () => {
  const { cli } = await session([FIX]);
  const { status, stdout } = await cli('example');
  expect(status).toBe(0);
  expect(stdout).toContain(`+        ${FIXED_LINE}`);
  expect(stdout).toMatch(/understudy accept \w{6} --hash [0-9a-f]{12} --apply/);
});

test('Ctrl-C cancels the job, and a retry is a new one', async () => {
  const { cli, user, repo, model } = await session([STALL, FIX]);
  const { child, ended } = user.start(repo, 'run', ...RUN, '--json');
  await model.request(0);
  child.kill('SIGINT');
  const { status, json } = await ended;
  expect([status, json.execution]).toEqual([1, 'cancelled']);

  const retried = (await cli('retry', json.id, '--json')).json;
  expect(await cli('wait', retried.id, '--json')).toMatchObject({ status: 0, json: { retry_of: json.id } });
});

test('after kill -9, the running job is interrupted and the queued one runs', async () => {
  const { cli, model } = await session([STALL, FIX]);
  const [first, second] = [(await cli('submit', ...RUN, '--json')).json, (await cli('submit', ...RUN, '--json')).json];
  await model.request(0);
  process.kill((await cli('status', '--json')).json.pid, 'SIGKILL');

  expect((await cli('wait', second.id)).status).toBe(0);
  expect((await cli('show', first.id, '--json')).json).toMatchObject({
    execution: 'interrupted',
    usage: { input_tokens: null },
  });
  expect(model.requests).toHaveLength(2);
});

test('commands that start at once share one controller', async () => {
  const { cli } = await session([FIX]);
  const statuses = await Promise.all([1, 2, 3, 4].map(() => cli('status', '--json')));
  expect(new Set(statuses.map(({ json }) => json.pid)).size).toBe(1);
});

test('bad input gets one line with the remedy, and status 2', async () => {
  const { cli, user, model } = await session([FIX]);
  const refused = async (args, message) => {
    const { status, stderr, stdout } = await cli(...args);
    expect({ status, stdout, lines: stderr.trim().split('\n').length }).toEqual({ status: 2, stdout: '', lines: 1 });
    expect(stderr).toMatch(message);
  };
  await refused(['run', ...RUN, '--repo', tempFolder()], /git init/);
  await refused(['run', ...RUN, '--write', '../x'], /outside the repository/);
  await refused(['run', '--task', 'absent.yaml'], /no such file/);
  await refused(['run', ...RUN, '--model', 'scriptd'], /scriptd/);
  await refused(['jobs', '--limit', 'many'], /whole number/);
  await refused(['show', 'zzzzzz'], /understudy jobs/);
  await refused(['run', ...RUN, '--nonsense'], /unknown option/);
  user.configure(
    `${model.profile()}[sandbox]\nengine = "${process.platform === 'darwin' ? 'bubblewrap' : 'seatbelt'}"`,
  );
  await refused(['run', ...RUN], /engine/);
  user.configure('default_model = coder');
  await refused(['run', ...RUN], /config\.toml, line 1/);
  expect((await cli('run', ...RUN, '--json')).json.error.code).toBe('bad-config');
  expect((await cli('doctor')).status).toBe(1);
  expect((await cli('jobs', '--json')).json).toEqual([]);
});

test('what a model or a user wrote cannot drive the terminal', async () => {
  const { cli } = await session(['Done \x1b[2J\x9b31m\u202e']);
  const asked = await cli('ask', 'Why \x1b]0;title\x07?', '--context', 'clock.py');
  const [{ id }] = (await cli('jobs', '--json')).json;
  const outputs = [asked, await cli('log', id, '--prompts'), await cli('jobs'), await cli('show', id, '--json')];
  for (const { stdout, stderr } of outputs)
    for (const hidden of '\x1b\x07\x9b\u202e') expect(stdout + stderr).not.toContain(hidden);
  expect(asked.stdout).toContain('Done ⟨U+001B⟩[2J');
});

test('doctor --repo runs the checks with no inference', async () => {
  const { cli, model } = await session([FIX]);
  expect((await cli('doctor', '--repo', '.')).stdout).toContain('2 tests, 1 failing');
  expect(model.requests).toEqual([]);
});
