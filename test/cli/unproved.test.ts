// An unproved result, as a script and a supervisor meet it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { block } from '../support/example.ts';
import { mcpClientOf } from '../support/mcp-client.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { ALREADY_RED, LIBRARY, libraryRepo, RAISE, SPELL } from '../support/unproved.ts';
import { newUser } from '../support/user.ts';

const LONG_TEXT = Array.from({ length: 200 }, (_, line) => `Line ${line} of a long introduction.`).join('\n');
const INTRODUCE = { objective: 'Add an introduction', reply: `${block('README.md', '# Libary', LONG_TEXT)}\nDONE` };
const HOPELESS = { objective: 'Do the impossible', reply: 'GIVE UP It cannot be done' };

async function session(files = {}) {
  const model = await startScriptedModel(({ prompt }) => {
    const { reply } = [INTRODUCE, HOPELESS, RAISE, SPELL].find(({ objective }) => prompt.includes(objective));
    return prompt.includes(reply) ? 'DONE' : reply;
  });
  const user = newUser(`default_model = "scripted"\n${model.profile()}`, { UNDERSTUDY_WAIT_SECONDS: '55' });
  onTestFinished(async () => {
    await user.stop();
    await model.stop();
  });
  const repo = libraryRepo(files);
  const cli = (...args) => user.cli(repo, ...args);
  const repair = (id, patch) => {
    const folder = tempFolder();
    writeFiles(folder, { patch });
    return cli('repair', id, '--patch', join(folder, 'patch'), '--apply', '--json');
  };
  return { user, repo, cli, repair, read: (path) => readFileSync(join(repo, path), 'utf8') };
}

test('it exits with 3, is accepted by its hash, and is never called or counted as verified', async () => {
  const { cli, read, repo } = await session();
  const { status, json: job } = await cli('run', SPELL.objective, '--json');
  expect(status).toBe(3);
  expect(job).toMatchObject({ execution: 'finished', verification: 'unproved', review: 'pending', reason: null });
  expect((await cli('show', job.id)).stdout).toMatch(new RegExp(`^unproved ${job.id}`));
  expect((await cli('status')).stdout).toContain('1 awaiting review, 1 unproved');

  expect((await cli('accept', job.id, '--apply')).stderr).toContain('--hash');
  writeFiles(repo, { 'newer.py': 'NEWER = True\n' });
  const accepted = await cli('accept', job.id, '--hash', job.candidate.hash, '--apply');
  expect(accepted).toMatchObject({ status: 0, stdout: expect.stringMatching(/^applied, unproved /) });
  expect(read('README.md')).toBe('# Library\n');

  expect((await cli('jobs', '--filter', 'failed', '--json')).json).toEqual([]);
  expect((await cli('jobs', '--filter', 'done', '--json')).json).toHaveLength(1);
  expect((await cli('forecast', '--json')).json).toMatchObject({ samples: 1, verified: 0, unproved: 1, chance: 0 });
  expect((await cli('usage', '--json')).json.by.outcome).toMatchObject([{ key: 'accepted unproved' }]);
});

test('a changed expectation comes first, and is verified only with --update-tests; a batch ends as its worst job', async () => {
  const { cli } = await session(ALREADY_RED);
  const unproved = (await cli('run', RAISE.objective, '--json')).json;
  const lists = {
    changed_expectations: [expect.stringContaining('test_five_days')],
    still_failing: [expect.stringContaining('test_vat')],
  };
  expect(unproved).toMatchObject({ verification: 'unproved', ...lists });
  const { stdout } = await cli('wait', unproved.id);
  expect(stdout).toMatch(/^Changed expectations:\n.*test_five_days[\s\S]*rate = 3[\s\S]*Already failing.*\n.*test_vat/);

  const verified = await cli('run', RAISE.objective, '--update-tests', '--json');
  expect(verified).toMatchObject({ status: 0, json: { verification: 'passed', ...lists } });
  const failed = (await cli('run', HOPELESS.objective, '--json')).json;
  expect((await cli('wait', verified.json.id, unproved.id)).status).toBe(3);
  expect((await cli('wait', unproved.id, failed.id)).status).toBe(1);
});

test('a job builds on an unproved parent, and is applied after it', async () => {
  const { cli, read } = await session();
  const parent = (await cli('submit', SPELL.objective, '--json')).json;
  const child = (await cli('run', RAISE.objective, '--update-tests', '--after', parent.id, '--json')).json;
  const accept = async ({ id }) => {
    const { candidate } = (await cli('show', id, '--json')).json;
    return (await cli('accept', id, '--hash', candidate.hash, '--apply', '--json')).json;
  };
  expect((await accept(child)).error.code).toBe('parent-not-applied');
  await accept(parent);
  expect(await accept(child)).toMatchObject({ verification: 'passed', integration: 'applied' });
  expect(read('README.md') + read('fee.py')).toMatch(/Library[\s\S]*rate = 3/);
});

test('a repair that is unproved says so, and is applied unasked only if the job was unproved too', async () => {
  const { cli, repair, read } = await session();
  const retitle = (from, to) => `--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-# ${from}\n+# ${to}\n`;
  const failed = (await cli('run', HOPELESS.objective, '--json')).json;
  expect(await repair(failed.id, retitle('Libary', 'Books'))).toMatchObject({
    status: 3,
    json: { verification: 'unproved', review: 'repaired', integration: 'none', error: { code: 'repair-unproved' } },
  });
  expect(read('README.md')).toBe(LIBRARY['README.md']);

  const unproved = (await cli('run', SPELL.objective, '--json')).json;
  expect(await repair(unproved.id, retitle('Library', 'The library'))).toMatchObject({
    status: 0,
    json: { verification: 'unproved', review: 'repaired', integration: 'applied' },
  });
  expect(read('README.md')).toBe('# The library\n');
});

test('a supervisor is told to read an unproved diff, and is given it even when it is long', async () => {
  const { user, repo } = await session();
  const client = await mcpClientOf(user);
  onTestFinished(() => client.close());
  const tasks = [{ objective: RAISE.objective, update_tests: true }, { objective: INTRODUCE.objective }];
  const { content } = await client.callTool({ name: 'delegate', arguments: { repo, tasks } });
  const [verified, unproved] = JSON.parse(content[0].text).jobs;
  expect(verified).toMatchObject({ verification: 'passed', changed_expectations: [expect.any(String)] });
  expect(verified).not.toHaveProperty('advice');
  expect(unproved).toMatchObject({ verification: 'unproved', advice: expect.stringContaining('Read the whole diff') });
  expect(unproved.diff).toContain('+Line 199 of');
});

test('a campaign counts it against the model, and it qualifies nobody', async () => {
  const { cli, user } = await session();
  const suite = tempFolder();
  writeFiles(join(suite, 'spell'), { 'task.yaml': `objective: ${SPELL.objective}` });
  writeFiles(join(suite, 'spell', 'repo'), LIBRARY);
  const { json, stderr } = await cli('campaign', 'run', suite, '--model', 'scripted', '--json');
  expect(json.cards).toMatchObject([{ unproved: 1, delivered: { passes: 0, eligible: 1 }, functional: { passes: 0 } }]);
  expect(stderr).toMatch(/README.md +unproved/);

  user.configure(`${readFileSync(user.home.configFile, 'utf8')}\n[qualification]\nleast_cases = 1\n`);
  expect((await cli('qualify', 'scripted', '--suite', suite, '--json')).json.qualified).toBe(false);
});

test('sent back, it names its revision, and can still be accepted when that fails', async () => {
  const { cli } = await session();
  const job = (await cli('run', SPELL.objective, '--json')).json;
  const { status, json: revision } = await cli('retry', job.id, '--note', HOPELESS.objective, '--wait', '--json');
  expect(status).toBe(1);
  expect((await cli('show', revision.id)).stdout).toMatch(new RegExp(`Revises +${job.id}`));
  expect((await cli('show', job.id)).stdout).toMatch(new RegExp(`Sent back as +${revision.id}`));
  expect((await cli('accept', job.id, '--hash', job.candidate.hash, '--apply')).status).toBe(0);
});
