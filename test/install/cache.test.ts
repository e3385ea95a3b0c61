import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test, vi } from 'vitest';
import { cached, cachePath, withLock } from '../../bin/runtime/cache.js';

beforeEach(() => {
  const folder = mkdtempSync(join(tmpdir(), 'understudy-cache-'));
  vi.stubEnv('UNDERSTUDY_TOOLS', folder);
  return () => rmSync(folder, { recursive: true });
});

test('fills a folder once, however many ask at the same time', async () => {
  const fill = vi.fn(() => sleep(20));
  await Promise.all([cached('tool', fill), cached('tool', fill), cached('tool', fill)]);
  await cached('tool', fill);
  expect(fill).toHaveBeenCalledOnce();
});

test('begins again from an empty folder after a failure', async () => {
  const failing = cached('tool', async (folder) => {
    writeFileSync(join(folder, 'half'), '');
    throw new Error('cut off');
  });
  await expect(failing).rejects.toThrow('cut off');
  const folder = await cached('tool', async (folder) => writeFileSync(join(folder, 'whole'), ''));
  expect(readdirSync(folder).sort()).toEqual(['.complete', 'whole']);
});

test("waiters take over a dead process's lock one at a time", async () => {
  mkdirSync(cachePath('locks'));
  writeFileSync(cachePath('locks', 'tool'), String(spawnSync(process.execPath, ['--version']).pid));
  let inside = 0;
  const work = async () => {
    const together = ++inside;
    await sleep(20);
    inside--;
    return together;
  };
  expect(await Promise.all([1, 2, 3, 4].map(() => withLock('tool', work)))).toEqual([1, 1, 1, 1]);
});
