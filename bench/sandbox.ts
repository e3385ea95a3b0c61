// What a sandbox adds to a second job, against `git status`. Usage: node bench/sandbox.ts [FILES...]
import { setTimeout as sleep } from 'node:timers/promises';
import type { Snapshot } from '../main/platform/tree.ts';
import { createRepos } from '../main/repo/index.ts';
import { createSandboxes } from '../main/sandbox/index.ts';
import type { Sandboxes } from '../main/sandbox/sandbox.ts';
import type { Engine } from '../shared/sandbox.ts';
import { removeVolumes } from '../test/sandbox/engine.ts';
import { testDocker } from '../test/support/docker.ts';
import { git, gitRepo, overlayOf, tempHome, writeFiles } from '../test/support/repo.ts';

/** Stands for the model's reply, during which the next cells start. */
const MODEL_MS = 1500;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 10_000];
const { host, image } = await testDocker();
process.env.DOCKER_HOST = host;

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

async function job(sandboxes: Sandboxes, engine: Engine, snapshot: Snapshot): Promise<string> {
  const { signal } = new AbortController();
  const environment = { env: {}, include_ignored: [], build: [] };
  const request = {
    settings: { engine, image, remote: false },
    environment,
    snapshot,
    checks: [['true']],
    searchPath: '',
  };
  const commands = [{ argv: ['true'], env: {} }];
  const run = { overlay: overlayOf({}), commands, aux: { a: '' }, collect: ['a'], witness: ['0/0'], timeoutMs: 60_000 };
  const start = performance.now();
  const sandbox = await sandboxes.open(await sandboxes.choose(request, () => {}), snapshot, () => {}, signal);
  await sandbox.run(run, signal);
  const baselineMs = Math.round(performance.now() - start);
  await sleep(MODEL_MS);
  const candidate = (): Promise<unknown> => sandbox.run({ ...run, overlay: overlayOf({ edit: 'x' }) }, signal);
  const candidateMs = await timed(() => candidate().then(candidate));
  await sandbox.close();
  await sleep(MODEL_MS);
  return `${baselineMs} + ${candidateMs}`;
}

console.log('Milliseconds to the end of an empty baseline + for two candidate runs');
for (const files of sizes) {
  const root = gitRepo(Object.fromEntries(Array.from({ length: files }, (_, n) => [`${n % 500}/${n}`, `${n}\n`])));
  const rows: Record<string, object> = {};
  for (const engine of ['bubblewrap', 'docker'] as const) {
    const home = tempHome();
    const repos = createRepos(home);
    const next = async (sandboxes: Sandboxes): Promise<string> => {
      writeFiles(root, { changed: String(Math.random()) });
      return job(sandboxes, engine, await repos.snapshot(root, { includeIgnored: [] }));
    };
    const [running, restarted] = [createSandboxes(home), createSandboxes(home)];
    const [first, second] = [await next(running), await next(running)];
    await running.close();
    rows[engine] = { first, second, 'new controller': await next(restarted) };
    await restarted.close();
    await removeVolumes(home);
  }
  console.log(`${files} files; git status takes ${await timed(() => git(root, 'status', '--short'))}`);
  console.table(rows);
}
