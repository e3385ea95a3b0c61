// Which lines a commit needs to have been seen, and which lines a prompt shows.
import { git } from '../../test/support/repo.ts';
import type { Commit } from '../replay/commits.ts';
import { sidesOf } from '../replay/sides.ts';
import { changesBetween, textIn, withFiles } from '../replay/trees.ts';

/** The lines that a hunk removes, or for a pure insertion those on both sides of it. Counted from 1, in the parent. */
export interface Hunk {
  path: string;
  from: number;
  to: number;
}

function linesIn(repo: string, tree: string, path: string): string[] {
  return (textIn(repo, tree, path) ?? '').replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
}

/** The parent with the commit's tests, and the hunks that lead from there to the commit in source files that exist. */
export function hunksOf(repo: string, commit: Commit): { withTests: string; hunks: Hunk[] } {
  const { code, tests } = sidesOf(repo, commit);
  const withTests = withFiles(repo, commit.parent, tests);
  const hunks = changesBetween(repo, withTests, commit.hash).flatMap(({ from: path, to }) => {
    if (!path || !code.includes(path) || textIn(repo, commit.parent, path) === null) return [];
    const { length } = linesIn(repo, commit.parent, path);
    const diff = git(repo, 'diff', '-U0', '--find-renames', withTests, commit.hash, '--', path, to ?? path);
    return [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))? /gm)].map(([, start, count = '1']) => ({
      path,
      from: Math.max(1, Number(start)),
      to: Math.min(length, Number(start) + (count === '0' ? 1 : Number(count) - 1)),
    }));
  });
  return { withTests, hunks };
}

/** The numbers of the lines that stand, byte for byte, in a code block under the file's name. */
function linesShown(prompt: string, path: string, lines: string[]): Set<number> {
  const shown = new Set<number>();
  const heading = new RegExp(`^${RegExp.escape(path)}(?::(\\d+)-\\d+ of \\d+)?(?: \\(read-only\\))?\n\`{3,}\n`, 'gm');
  for (const { 0: found, 1: first = 1, index } of prompt.matchAll(heading)) {
    const block = prompt.slice(index + found.length).split('\n');
    for (let at = 0; at < block.length && block[at] === lines[Number(first) - 1 + at]; at++)
      shown.add(Number(first) + at);
  }
  return shown;
}

export function isHeld({ path, from, to }: Hunk, prompt: string, repo: string, tree: string): boolean {
  const shown = linesShown(prompt, path, linesIn(repo, tree, path));
  return Array.from({ length: to - from + 1 }, (_, index) => from + index).every((line) => shown.has(line));
}
