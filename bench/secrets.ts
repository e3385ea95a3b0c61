// What looking for secrets adds to a job, to a search of every file, and to a check's output.
// Usage: node bench/secrets.ts [FILES...]

import type { Snapshot } from '../main/platform/tree.ts';
import { createRepos } from '../main/repo/index.ts';
import { secretsOf } from '../main/repo/secrets/survey.ts';
import { MaskedView } from '../main/strategies/masked-view.ts';
import { githubToken, password, privateKey } from '../test/secrets/made-up.ts';
import { tempHome } from '../test/support/repo.ts';
import { repoOfSize, sizesAsked, timed } from './support/repo-fixture.ts';

const SECRETS = {
  '.env.test': `PASSWORD=${password('a')}\nTOKEN=${githubToken()}\n`,
  'tests/server.key': privateKey(),
};
const OUTPUT = 'test_orders.py:41: AssertionError: expected the total to be 41, and it is 42\n'.repeat(200);
const ms = async (work: () => unknown): Promise<string> => `${(await timed(work)).toFixed(1)} ms`;

async function readAll(snapshot: Snapshot): Promise<void> {
  for (const path of snapshot.files.keys()) await snapshot.read(path);
}

for (const count of sizesAsked()) {
  const repos = createRepos(tempHome());
  const snapshot = await repos.snapshot(await repoOfSize(count, SECRETS), { includeIgnored: [] });
  await readAll(snapshot);
  const first = await ms(() => secretsOf(snapshot));
  const later = await ms(async () => secretsOf(await repos.load(snapshot.root, snapshot.id)));
  const view = await MaskedView.of(snapshot);
  const [plain, masked] = [await ms(() => readAll(snapshot)), await ms(() => readAll(view.snapshot))];
  console.log(
    `${count} files: first job ${first}; later job ${later}; reading every file ${plain}, masked ${masked}; ` +
      `15 kB of output ${await ms(() => view.masker.mask(OUTPUT))}`,
  );
}
