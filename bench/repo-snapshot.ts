// What snapshots cost beside `git status`. Usage: node bench/repo-snapshot.ts [FILES...]
import { execFileSync } from 'node:child_process';
import { createRepos } from '../main/repo/index.ts';
import { git, overlayOf, tempFolder, tempHome, writeFiles } from '../test/support/repo.ts';
import { median, modulePath, repoOfSize, sizesAsked, timed } from './support/repo-fixture.ts';

const ROUNDS = 7;
const options = { includeIgnored: [] };

for (const count of sizesAsked()) {
  const root = await repoOfSize(count);
  const home = tempHome();
  const repos = createRepos(home);
  const copy = await timed(() => execFileSync('cp', ['-R', `${root}/packages`, tempFolder()]));
  const first = await timed(() => repos.snapshot(root, options));
  const taken = await repos.snapshot(root, options);
  const steps: Record<string, (round: number) => unknown> = {
    'git status': () => git(root, 'status', '--porcelain'),
    'snapshot, unchanged': () => repos.snapshot(root, options),
    'snapshot, one file edited': (round) => {
      writeFiles(root, { [modulePath(0)]: `edit ${round}` });
      return repos.snapshot(root, options);
    },
    'snapshot, after a restart': () => createRepos(home).snapshot(root, options),
    derive: (round) => repos.derive(taken, overlayOf({ [modulePath(1)]: `edit ${round}` })),
    load: () => createRepos(home).load(root, taken.id),
    'list all files': () => [...taken.files.keys()],
    barred: () => taken.barred('packages/new.py'),
  };
  // Interleaved, so that whatever else the machine does weighs on all alike.
  const times = new Map(Object.keys(steps).map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, step] of Object.entries(steps)) times.get(name)?.push(await timed(() => step(round)));
  }
  const status = median(times.get('git status') ?? []);
  console.log(`\n${count} files: first snapshot ${first.toFixed(0)} ms, ${(first / copy).toFixed(1)}× cp -R`);
  for (const [name, values] of times) {
    console.log(
      `  ${name.padEnd(28)}${median(values).toFixed(1).padStart(8)} ms ${(median(values) / status).toFixed(2).padStart(6)}×`,
    );
  }
}
