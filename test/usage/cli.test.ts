import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ledgerCsv } from '../../main/cli/views/usage.ts';
import { CHECK, exampleRepo, FIX, OBJECTIVE } from '../support/example.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';
import { claudeSession, codexThread, counts, jsonl } from './logs.ts';

test('the usual folders are read only while the user agrees', async () => {
  const user = newUser('');
  onTestFinished(user.stop);
  const usage = (...args) => user.cli(tempFolder(), 'usage', ...args);
  const log = (id: string) =>
    writeFiles(user.env.CLAUDE_CONFIG_DIR, {
      [`projects/p/${id}.jsonl`]: jsonl(claudeSession(id).reply(id, counts(100, 5))),
    });

  log('first');
  expect((await usage('--json')).json).toMatchObject({
    local: { input_tokens: 0 },
    cloud: { input_tokens: null },
    savings: null,
  });
  expect((await usage('allow')).stdout).toContain(join(user.env.CODEX_HOME, 'sessions'));
  log('second');
  expect((await usage('--json')).json.cloud).toMatchObject({
    input_tokens: 200,
    cached_input_tokens: 0,
    output_tokens: 10,
  });
  await usage('revoke');
  log('third');
  expect((await usage()).stdout).toMatch(/Cloud +2 +200 +0 +10\n[\s\S]*Savings: not established/);
  expect(await usage('import', 'absent')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not exist'),
  });
});

test("a job from Codex's shell is bound, and a cloud-only run shows a loss as a loss", async () => {
  const model = await startScriptedModel([{ text: FIX, usage: { input: 800, output: 90 } }]);
  const user = newUser(`default_model = "scripted"\n${model.profile()}`, {
    CODEX_THREAD_ID: 'T',
    CODEX_TOOL_CALL_ID: 'c1',
  });
  onTestFinished(() => user.stop().then(model.stop));
  const repo = exampleRepo();
  const cli = (...args) => user.cli(repo, ...args);
  const job = (await cli('run', OBJECTIVE, '--check', CHECK, '--json')).json;
  await cli('accept', job.id, '--hash', job.candidate.hash);

  const thread = codexThread('T');
  const logs = tempFolder();
  const delegating = [
    thread.turn('delegating'),
    thread.response('r1', counts(9000, 100)),
    thread.shell('c1', 'understudy run "Fix it"'),
  ];
  writeFiles(logs, {
    'a.jsonl': jsonl([
      thread.start(),
      ...delegating,
      thread.turn('by-itself'),
      thread.response('r2', counts(7000, 600)),
    ]),
  });
  expect((await cli('usage', 'import', logs)).stdout).toMatch(/^1 log, \d+ KiB new in 1\./);
  expect((await cli('usage', 'turns', '--job', job.id)).stdout).toMatch(
    new RegExp(`delegating .* operating ${job.id} +9,100`),
  );
  expect((await cli('usage', 'cloud-only', job.id)).stdout).toContain(`This must pass: ${CHECK}`);
  expect((await cli('usage', 'cloud-only', job.id, 'by-its')).stdout).toContain(
    'Savings: -1,500 tokens: delegating cost more',
  );
  expect((await cli('usage', '--csv')).stdout).toContain(
    `,local,${repo},scripted,accepted,operating,1,0,${job.usage.input_tokens},`,
  );
  expect((await cli('forecast')).stdout).toContain('scripted: 1 of 1 job verified');
});

test.each([
  ['=cmd|calc', "'=cmd|calc"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['\t=1', `"'\t=1"`],
  ['a,"b"\n=1', '"a,""b""\n=1"'],
  ['\x1b[2J', '⟨U+001B⟩[2J'],
  [null, ''],
])('in CSV, %j stays text', (model, cell) => {
  expect(ledgerCsv({ rows: [{ model }] })).toContain(`\n,,,${cell},,`);
});
