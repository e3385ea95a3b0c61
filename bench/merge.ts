// Merging, writing and undoing a change to many files, when the user has since edited none of them, or every one.
// Usage: node bench/merge.ts [FILES]
import { reversed, workbench } from '../test/repo/support.ts';
import { writeFiles } from '../test/support/repo.ts';
import { median, timed } from './support/repo-fixture.ts';

const ROUNDS = 5;
const count = Number(process.argv[2] ?? 300);
const source = Array.from({ length: 50 }, (_, n) => `def f${n}(x):\n    y = x + ${n}\n    return y\n`).join('\n');
const each = (text: string): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`m${n}.py`, `${text}# ${n}\n`]));

for (const [name, top] of [
  ['none edited', ''],
  ['all edited', 'import os\n'],
]) {
  const { repos, root, snapshot, changes, write } = workbench(each(source));
  const candidate = await changes(each(source.replace('x + 25', 'x - 25')));
  writeFiles(root, each(top + source));
  const [merges, writes]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const now = await snapshot();
    let merged = candidate;
    merges.push(
      await timed(async () => (merged = (await repos.freeze(now, await repos.merge(candidate, now))).changes)),
    );
    writes.push(await timed(() => write(merged)));
    await write(reversed(merged));
  }
  console.log(`${count} files, ${name}: merge ${median(merges).toFixed(0)} ms, write ${median(writes).toFixed(0)} ms`);
}
