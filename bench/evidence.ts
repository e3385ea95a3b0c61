// How many wrong candidates are stopped or flagged, and how many right ones, with held-out checks and without.
import { startHost } from '../main/host.ts';
import { isMark } from '../shared/evidence.ts';
import { BUNDLED, replyWith } from '../test/evaluation/cases.ts';
import { gitRepo } from '../test/support/repo.ts';
import { startScriptedModel } from '../test/support/scripted-model.ts';
import { newUser } from '../test/support/user.ts';
import { WRONG } from './support/wrong-candidates.ts';

const candidates = [
  ...Object.entries(BUNDLED).map(([name, { solution }]) => ({ name, sort: 'reference', files: solution })),
  ...WRONG.map(([name, sort, path, old, text]) => ({
    name,
    sort,
    files: { [path]: BUNDLED[name].repo[path].replace(old, () => text) },
  })),
];

let reply = '';
const model = await startScriptedModel(() => ({ text: reply, pieceSize: 400 }));
const host = await startHost(newUser(model.profile()).home, 'headless');

async function outcomeOf({ name, files }, heldOut: boolean) {
  const { task, repo } = BUNDLED[name];
  reply = replyWith(name, files);
  const visible = Object.fromEntries(Object.entries(repo).filter(([path]) => heldOut || !path.startsWith('hidden/')));
  const tasks = [{ ...task, held_out: heldOut ? task.held_out : undefined, limits: { attempts: 1, requests: 1 } }];
  const by = { via: 'script' } as const;
  const [{ id }] = await host.call('submit', { repo: gitRepo(visible), tasks, by });
  const [{ verification, reason }] = await host.call('wait', { ids: [id] });
  if (verification === 'not_run') throw new Error(`${name}: ${reason.message}`);
  if (verification !== 'passed') return 'stopped';
  // The receipt changes once more, when the probe is done.
  await new Promise((resolve) => host.onPush((push) => push.type === 'job' && push.receipt.id === id && resolve(null)));
  const { flags } = (await host.call('job', { id })).evidence;
  await host.call('review', { decisions: [{ id, decision: 'reject' }], by });
  return !flags.every(isMark) ? 'flagged' : flags.length > 0 ? 'marked' : 'clean';
}

for (const heldOut of [true, false]) {
  const counts = {};
  for (const candidate of candidates) {
    counts[candidate.sort] ??= { stopped: 0, flagged: 0, marked: 0, clean: 0 };
    counts[candidate.sort][await outcomeOf(candidate, heldOut)]++;
  }
  console.log(heldOut ? 'With held-out checks' : 'Without');
  console.table(counts);
}
await host.close();
await model.stop();
