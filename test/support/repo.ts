import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Home, openHome } from '../../main/platform/home.ts';
import type { Overlay, Snapshot } from '../../main/platform/tree.ts';
import { createRepos } from '../../main/repo/index.ts';

export type TestFile = string | Buffer | { executable: string } | { link: string };
export type TestFiles = Record<string, TestFile>;

const folders: string[] = [];
function cleanUp(): void {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
// Benchmarks and child processes use this file too, outside vitest.
if (process.env.VITEST && '__vitest_worker__' in globalThis) (await import('vitest')).afterAll(cleanUp);
else process.on('exit', cleanUp);

/** An empty folder that is removed when the test file ends. */
export function tempFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'us-')));
  folders.push(folder);
  return folder;
}

export function tempHome(): Home {
  return openHome(tempFolder());
}

function contentOf(file: TestFile): NonNullable<ReturnType<Overlay['get']>> {
  if (typeof file === 'string' || Buffer.isBuffer(file)) return { bytes: Buffer.from(file), mode: 'file' };
  if ('link' in file) return { bytes: Buffer.from(file.link), mode: 'symlink' };
  return { bytes: Buffer.from(file.executable), mode: 'executable' };
}

export function writeFiles(root: string, files: TestFiles): void {
  for (const [path, file] of Object.entries(files)) {
    const { bytes, mode } = contentOf(file);
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (mode === 'symlink') symlinkSync(bytes, join(root, path));
    else writeFileSync(join(root, path), bytes, { mode: mode === 'file' ? 0o644 : 0o755 });
  }
}

/** Runs git with none of this machine's settings, and returns what it printed. */
export function git(root: string, ...args: string[]): string {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'init.defaultBranch=main', 'gc.auto=0'];
  return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: root,
    env: { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' },
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  });
}

/** The root of a new repository with these files, committed unless `commit` is false. */
export function gitRepo(files: TestFiles = {}, { commit = true }: { commit?: boolean } = {}): string {
  const root = tempFolder();
  git(root, 'init', '--quiet', '--template=');
  writeFiles(root, files);
  if (commit) {
    git(root, 'add', '--all');
    git(root, 'commit', '--quiet', '--allow-empty', '--message=Start');
  }
  return root;
}

/** A real snapshot of a new repository, which is at its `root`. */
export function snapshotOf(files: TestFiles, home: Home = tempHome()): Promise<Snapshot> {
  return createRepos(home).snapshot(gitRepo(files, { commit: false }), { includeIgnored: [] });
}

/** Null deletes a file. */
export function overlayOf(files: Record<string, TestFile | null>): Overlay {
  return new Map(Object.entries(files).map(([path, file]) => [path, file === null ? null : contentOf(file)]));
}
