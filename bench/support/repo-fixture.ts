import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git, type TestFiles, tempFolder, writeFiles } from '../../test/support/repo.ts';

/** One file in ten is a test, which every run has to protect. */
export function modulePath(index: number): string {
  const name = index % 10 === 9 ? 'test_module' : 'module';
  return `packages/p${Math.floor(index / 1000)}/d${Math.floor(index / 20) % 50}/${name}_${index}.py`;
}

/**
 * A committed repository of distinct 1 KiB files, 20 to a folder, old enough for git to trust its index.
 * With BENCH_KEEP naming a folder, it is made there once and used again.
 */
export async function repoOfSize(count: number, extra: TestFiles = {}): Promise<string> {
  const root = process.env.BENCH_KEEP ? join(process.env.BENCH_KEEP, String(count)) : tempFolder();
  writeFiles(root, extra);
  if (existsSync(join(root, '.git'))) return root;
  for (let index = 0; index < count; index++)
    writeFiles(root, { [modulePath(index)]: `# ${index}\n`.padEnd(1024, '#\n') });
  await new Promise((done) => setTimeout(done, 1100));
  git(root, 'init', '--quiet');
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message=Start');
  return root;
}

export async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function sizesAsked(): number[] {
  return process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 10_000, 100_000];
}
