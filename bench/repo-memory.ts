// Peak memory of a process that takes a snapshot, against the size of a file that nobody reads.
import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { createRepos } from '../main/repo/index.ts';
import { gitRepo, tempHome } from '../test/support/repo.ts';

const asked = process.argv[2];
if (asked) {
  await createRepos(tempHome()).snapshot(asked, { includeIgnored: [] });
  console.log(process.resourceUsage().maxRSS / 1024);
} else {
  const root = gitRepo({ 'data.bin': '' });
  let least: number | undefined;
  for (const mebibytes of [1, 128, 1024]) {
    truncateSync(`${root}/data.bin`, mebibytes * 2 ** 20);
    const peak = Number(execFileSync(process.execPath, [import.meta.filename, root]));
    least ??= peak;
    console.log(`${mebibytes} MiB file: peak ${peak.toFixed(0)} MiB, ${(peak / least).toFixed(2)}×`);
  }
}
