// How much the home grows with each job while a database changes: `npm run bench -- disk [DATABASE_MB]`.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { CHECK, exampleRepo, FIX, OBJECTIVE } from '../test/support/example.ts';
import { writeFiles } from '../test/support/repo.ts';
import { startScriptedModel } from '../test/support/scripted-model.ts';
import { newUser } from '../test/support/user.ts';

const JOBS = 5;
const databaseBytes = Number(process.argv[2] ?? 9) * 1e6;

const model = await startScriptedModel([FIX]);
const user = newUser(`default_model = "scripted"\n${model.profile()}`);
const assets = Array.from({ length: 500 }, (_, index) => [`assets/${index}.bin`, randomBytes(100_000)]);
const repo = exampleRepo(Object.fromEntries(assets));
const homeMib = () => Number.parseInt(execFileSync('du', ['-sk', user.home.dir], { encoding: 'utf8' }), 10) / 1024;

for (let job = 1, before = 0; job <= JOBS; job++) {
  writeFiles(repo, { 'dev.sqlite': randomBytes(databaseBytes) });
  const { json } = await user.cli(repo, 'run', OBJECTIVE, '--check', CHECK, '--json');
  const now = homeMib();
  console.log(
    `Job ${job}: ${json.verification} in ${json.ended_at - json.created_at} ms, +${(now - before).toFixed(1)} MiB`,
  );
  before = now;
}
await user.stop();
await model.stop();
