import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepos } from '../../main/repo/index.ts';
import { writeFiles } from '../support/repo.ts';
import { reversed, stateOf, workbench } from './support.ts';

async function scene() {
  const bench = workbench({ a: 'old', 'dir/gone': 'old', swap: 'old' });
  const { home, root } = bench;
  chmodSync(join(root, 'dir/gone'), 0o600);
  const changes = await bench.changes({
    a: { executable: 'new' },
    'dir/gone': null,
    swap: null,
    'swap/deep/l': { link: 'x' },
  });
  const before = stateOf(root);
  await bench.write(changes);
  const after = stateOf(root);
  await bench.write(reversed(changes));
  const recorded = join(home.dir, 'recorded');
  /** Whether the process was killed before it finished. */
  const dies = (action: 'write' | 'recover', steps: number) => {
    const task = { dir: join(home.dir, 'repo'), root, recorded, steps, changes: action === 'write' && changes };
    const ran = spawnSync(process.execPath, [join(import.meta.dirname, 'dying-writer.ts'), JSON.stringify(task)]);
    expect(ran.signal ?? ran.status, String(ran.stderr)).toBeOneOf(['SIGKILL', 0]);
    return ran.signal !== null;
  };
  const recover = () => createRepos(home).recover((key) => key === 'key' && existsSync(recorded));
  /** Leaves the write killed with `a` replaced and the link not yet made. */
  const halfway = () => {
    for (let steps = 10; dies('write', steps) && !stateOf(root).a?.endsWith('new'); steps++) void recover();
    expect([before, after]).not.toContainEqual(stateOf(root));
  };
  return { ...bench, changes, before, after, recorded, dies, recover, halfway };
}

test('killed at any step, a write is afterwards whole if it was recorded and else undone', async () => {
  const { home, root, changes, before, after, recorded, dies, recover, write } = await scene();
  const seen = new Set<string>();
  for (let steps = 1; dies('write', steps); steps++) {
    const done = existsSync(recorded);
    seen.add(`${done} ${JSON.stringify(stateOf(root)).replace(/understudy-[\w-]+/, '')}`);
    await recover();
    expect(stateOf(root), `step ${steps}`).toEqual(done ? after : before);
    expect(readdirSync(join(home.dir, 'repo/journals'))).toEqual([]);
    if (done) await write(reversed(changes));
    rmSync(recorded, { force: true });
  }
  expect(seen.size).toBeGreaterThan(10);
});

test('recovery can itself be killed again and again, and its bytes survive a collection', async () => {
  const { root, repos, before, dies, halfway } = await scene();
  halfway();
  await repos.collect({ snapshots: [], changes: [] });
  let steps = 1;
  while (dies('recover', steps)) steps++;
  expect(steps).toBeGreaterThan(3);
  expect(stateOf(root)).toEqual(before);
});

test('recovery keeps an edit made since the crash', async () => {
  const { root, before, recover, halfway } = await scene();
  halfway();
  writeFiles(root, { a: 'mine' });
  await recover();
  expect(stateOf(root)).toEqual({ ...before, a: '755 mine' });
});

test('recovery does not bring back a repository that was deleted since', async () => {
  const { root, recover, halfway } = await scene();
  halfway();
  rmSync(root, { recursive: true });
  await recover();
  expect(existsSync(root)).toBe(false);
});
