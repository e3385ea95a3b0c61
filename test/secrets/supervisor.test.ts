import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CHECK, EXAMPLE, exampleRepo, FIX, FIXED_LINE, OBJECTIVE } from '../support/example.ts';
import { mcpClientOf } from '../support/mcp-client.ts';
import { git, tempFolder } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';
import { githubToken, MASK, pieceOf } from './made-up.ts';

const TOKEN = githubToken();
const BEFORE = EXAMPLE['clock.py'].replace('        return moment\n', `        token = "${TOKEN}"\n$&`);
const AFTER = BEFORE.replace('return moment\n', `${FIXED_LINE}\n`);

test('a supervisor sees masks in a diff and may repair with them, while the piped patch applies', async () => {
  const model = await startScriptedModel([FIX]);
  const user = newUser(model.profile(), { UNDERSTUDY_WAIT_SECONDS: '55', HF_ENDPOINT: model.url });
  const client = await mcpClientOf(user);
  onTestFinished(async () => {
    await client.close();
    await user.stop();
    await model.stop();
  });
  const tool = async (name, given) => JSON.parse((await client.callTool({ name, arguments: given })).content[0].text);
  const repo = exampleRepo({ 'clock.py': BEFORE });
  const read = () => readFileSync(join(repo, 'clock.py'), 'utf8');

  const [job] = (await tool('delegate', { repo, tasks: [{ objective: OBJECTIVE, checks: [CHECK] }] })).jobs;
  expect(job).toMatchObject({ verification: 'passed', diff: expect.stringMatching(MASK) });
  const printed = await Promise.all(['diff', 'show', 'log'].map((verb) => user.cli(repo, verb, job.id, '--json')));
  expect(printed[0].json.patch).toBe(job.diff);
  expect(pieceOf(TOKEN, JSON.stringify([job, ...printed]))).toBeUndefined();

  const file = join(tempFolder(), 'fix.patch');
  writeFileSync(file, (await user.cli(repo, 'diff', job.id)).stdout);
  git(repo, 'apply', file);
  expect(read()).toBe(AFTER);
  git(repo, 'checkout', '.');

  await user.stop();
  const repair = async (comment) => {
    writeFileSync(file, job.diff.replace(FIXED_LINE, `${FIXED_LINE}  # ${comment}`));
    return user.cli(repo, 'repair', job.id, '--patch', file);
  };
  expect((await repair(`[MASKED:${'0a'.repeat(5)}]`)).stderr).toContain('only the mask of a secret');
  expect(await repair('UTC')).toMatchObject({ status: 0 });
  writeFileSync(file, (await user.cli(repo, 'diff', job.id)).stdout);
  git(repo, 'apply', file);
  expect(read()).toBe(AFTER.replace(FIXED_LINE, `${FIXED_LINE}  # UTC`));
});
