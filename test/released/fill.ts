// Fills a home through the command line of this checkout, and packs it: `node test/released/fill.ts ARCHIVE`.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { block } from '../support/example.ts';
import { git, writeFiles } from '../support/repo.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { newUser } from '../support/user.ts';
import { codexThread, counts, jsonl } from '../usage/logs.ts';

const ROOT = '/tmp/released';
const [HOME, REPO] = [`${ROOT}/home`, `${ROOT}/repo`];
const NAMES = ['pending', 'accepted', 'applied', 'undone', 'rejected', 'failed', 'queued', 'parent', 'child'];

/** Each job has a module of its own, whose test wants 1 for 0. */
const filesOf = (name: string) => ({
  [`${name}.py`]: 'def value():\n    return 0\n',
  [`test_${name}.py`]: `import unittest\nfrom ${name} import value\n\n\nclass T(unittest.TestCase):\n    def test_value(self):\n        self.assertEqual(value(), 1)\n`,
});
const taskOf = (name: string) => ({ objective: `Mend ${name}.py`, checks: [`python3 -m unittest -q test_${name}`] });

const model = await startScriptedModel(({ prompt }) => {
  const name = /Mend (\w+)\.py/.exec(prompt)?.[1];
  return name ? block(`${name}.py`, '    return 0', `    return ${name === 'failed' ? 2 : 1}`) : 'It returns zero.';
});
const env = { UNDERSTUDY_HOME: HOME, PATH: '/usr/bin:/bin', CODEX_THREAD_ID: 'thread', CODEX_TOOL_CALL_ID: 'call' };
const user = newUser('', env);
const cli = async (...args: string[]) => (await user.cli(REPO, ...args, '--json')).json;

mkdirSync(ROOT);
writeFiles(HOME, {
  'config.toml': `default_model = "scripted"\n${model.profile()}\n[sandbox]\nengine = "bubblewrap"\n`,
});
writeFiles(REPO, Object.assign({}, ...NAMES.map(filesOf)));
git(REPO, 'init', '--quiet', '--template=');

const ids: Record<string, string> = {};
async function start(command: string, name: string, more = {}) {
  writeFileSync(`${ROOT}/task.json`, JSON.stringify({ ...taskOf(name), ...more }));
  const receipt = await cli(command, '--task', `${ROOT}/task.json`);
  ids[name] = receipt.id;
  return receipt;
}
const accept = ({ id, candidate }, ...more: string[]) => cli('accept', id, '--hash', candidate.hash, ...more);

await accept(await start('run', 'applied'), '--apply');
await accept(await start('run', 'undone'), '--apply');
await cli('undo', ids.undone);
await start('run', 'pending');
await accept(await start('run', 'accepted'));
await cli('reject', (await start('run', 'rejected')).id, '--reason', 'Not this way');
await start('run', 'failed', { limits: { attempts: 1, requests: 1 } });
await start('run', 'parent');
await start('run', 'child', { after: [ids.parent] });
ids.answer = (await cli('ask', 'What does value() give?', '--context', 'pending.py')).id;

writeFiles(`${ROOT}/suite/only`, { 'task.yaml': JSON.stringify(taskOf('trial')) });
writeFiles(`${ROOT}/suite/only/repo`, filesOf('trial'));
await cli('campaign', 'run', `${ROOT}/suite`, '--model', 'scripted', '--repeat', '2', '--out', `${ROOT}/campaign`);

const thread = codexThread('thread', { cwd: REPO });
const turn = [thread.turn('turn'), thread.response('r1', counts(9000, 100)), thread.shell('call', 'understudy run x')];
writeFiles(`${ROOT}/logs`, { 'rollout.jsonl': jsonl([thread.start(), turn]) });
await cli('usage', 'import', `${ROOT}/logs`);

// Test strength is worked out once all is quiet, and changes the receipts.
for (const name of ['pending', 'parent', 'child']) {
  while (!(await cli('show', ids[name])).evidence.includes('mutant')) await sleep(500);
}
await cli('pause');
await start('submit', 'queued');

const said = { ids, url: model.url, receipts: {}, patches: {}, timelines: {} };
for (const [name, id] of Object.entries(ids)) {
  said.receipts[name] = await cli('show', id);
  said.patches[name] = (await user.cli(REPO, 'diff', id)).stdout;
  said.timelines[name] = await cli('log', id);
}
const rest = { usage: await cli('usage'), scorecard: await cli('campaign', 'show', `${ROOT}/campaign`) };
writeFileSync(`${ROOT}/said.json`, JSON.stringify({ ...said, ...rest }));
await cli('stop');
await model.stop();

const packed = ['home/store.db', 'home/usage.db', 'home/repo', 'repo', 'suite', 'campaign', 'said.json'];
const anonymous = ['--owner=0', '--group=0', '--numeric-owner', '--exclude=.git'];
execFileSync('tar', ['-czf', resolve(process.argv[2]), ...anonymous, '-C', ROOT, ...packed]);
rmSync(ROOT, { recursive: true });
