// Every state of a project, right or wrong, is a git tree in the benchmark's own clone.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { git } from '../../test/support/repo.ts';

/** Texts by path. Null deletes a file. */
export type Files = Record<string, string | null>;

/** `from` is null for a new file, and `to` for a deleted one. */
export interface Change {
  from: string | null;
  to: string | null;
}

export function changesBetween(repo: string, before: string, after: string): Change[] {
  const fields = git(repo, 'diff', '-z', '--name-status', '--find-renames', before, after).split('\0');
  const changes: Change[] = [];
  while (fields.length > 1) {
    const [status, path] = fields.splice(0, 2);
    const to = status.startsWith('R') ? fields.shift() : path;
    changes.push({ from: status === 'A' ? null : path, to: status === 'D' ? null : to });
  }
  return changes;
}

export function pathsIn(repo: string, tree: string): string[] {
  return git(repo, 'ls-tree', '-rz', '--name-only', tree).split('\0').filter(Boolean);
}

/** Null where the tree has no such file. */
export function textIn(repo: string, tree: string, path: string): string | null {
  const blob = /^\d+ blob (\w+)/.exec(git(repo, 'ls-tree', tree, '--', `:(literal)${path}`))?.[1];
  return blob ? git(repo, 'cat-file', 'blob', blob) : null;
}

/** The paths whose bytes differ. A file's mode is no part of its bytes. */
export function differingPaths(repo: string, one: string, other: string): string[] {
  const raw = git(repo, 'diff', '-z', '--raw', '--no-abbrev', '--no-renames', one, other);
  return [...raw.matchAll(/:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)\0/g)].flatMap(([, a, b, path]) => (a === b ? [] : path));
}

function derive(
  repo: string,
  tree: string,
  change: (run: (args: string[], input?: string | Buffer) => string) => void,
) {
  const env = { ...process.env, GIT_INDEX_FILE: join(repo, '.git', 'replay-index') };
  const run = (args: string[], input?: string | Buffer) =>
    execFileSync('git', args, { cwd: repo, env, input, encoding: 'utf8', stdio: 'pipe' }).trim();
  run(['read-tree', tree]);
  change(run);
  return run(['write-tree']);
}

export function withFiles(repo: string, tree: string, files: Files): string {
  return derive(repo, tree, (run) => {
    for (const [path, text] of Object.entries(files)) {
      if (text === null) run(['update-index', '--force-remove', '--', path]);
      else run(['update-index', '--add', '--cacheinfo', '100644', run(['hash-object', '-w', '--stdin'], text), path]);
    }
  });
}

export function withPatch(repo: string, tree: string, patch: Buffer): string {
  return derive(repo, tree, (run) => run(['apply', '--cached', '--allow-empty', '--whitespace=nowarn'], patch));
}
