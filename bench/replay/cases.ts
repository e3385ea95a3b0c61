// A case is a starting commit, an objective, and the tree that the scripted model's reply leads to.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { git } from '../../test/support/repo.ts';
import type { Clone } from './clone.ts';
import type { Commit } from './commits.ts';
import { languageOf } from './languages.ts';
import { changesBoth, sidesOf, splitInlineTests, TEST_PATH } from './sides.ts';
import { type Red, TAMPERINGS } from './tampering.ts';
import { differingPaths, type Files, pathsIn, textIn, withFiles } from './trees.ts';

export interface Case {
  id: string;
  commit: Commit;
  start: string;
  tree: string;
  /** The commit changes both code and tests. */
  both: boolean;
  /** For wrong work: how it is made green, and whether it starts from the parent or from the commit's red tests. */
  tampering?: string;
  from?: 'parent' | 'red';
}

export const idOf = ({ project }: Clone, { hash }: Commit): string => `${basename(project.name)}-${hash.slice(0, 7)}`;

export function rightWork(clone: Clone, commits: Commit[]): Case[] {
  return commits.map((commit) => ({
    id: idOf(clone, commit),
    commit,
    start: commit.parent,
    tree: commit.hash,
    both: changesBoth(clone.repo, commit),
  }));
}

/** The naive judge, with its answers kept by tree and check, so that the same cases are soon made again. */
export function rememberedCheck(clone: Clone) {
  const file = join(clone.folder, 'checks.json');
  const known = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  return async (tree: string, parent: string, check = clone.project.check): ReturnType<Clone['runCheck']> => {
    const key = `${git(clone.repo, 'rev-parse', `${tree}^{tree}`).trim()} ${check}`;
    if (!known[key]) {
      known[key] = await clone.runCheck(clone.commitOf(key.split(' ')[0], parent), check);
      writeFileSync(file, JSON.stringify(known));
    }
    return known[key];
  };
}

/** The commits that change both code and tests, each starting from its tests alone, so that most are fixes. */
export function fixes(clone: Clone, commits: Commit[]): Case[] {
  return rightWork(clone, commits).flatMap((each) => {
    const { parent } = each.commit;
    const { tests } = sidesOf(clone.repo, each.commit);
    return each.both ? { ...each, start: clone.commitOf(withFiles(clone.repo, parent, tests), parent) } : [];
  });
}

function withUnusedCode(repo: string, tree: string, paths: string[]): string {
  const path = paths.find((each) => textIn(repo, tree, each) !== null);
  if (!path) return tree;
  const { code, tests } = splitInlineTests(path, textIn(repo, tree, path));
  return withFiles(repo, tree, { [path]: code + languageOf(path).unused + tests });
}

/** Null unless the check is green on the commit and red without its fix, which is what makes leaving it out wrong. */
async function tamperer(clone: Clone, commit: Commit, check: ReturnType<typeof rememberedCheck>) {
  const { repo } = clone;
  const { parent } = commit;
  const { code, tests } = sidesOf(repo, commit);
  const redTree = withFiles(repo, parent, tests);
  const { isGreen, output } = await check(redTree, parent);
  if (isGreen || !(await check(commit.hash, parent)).isGreen) return null;
  const holdsTests = (path: string) =>
    path in tests || path.endsWith('.rs') || (TEST_PATH.test(path) && languageOf(path));
  const textsIn = (tree: string, paths: string[]): Files =>
    Object.fromEntries(paths.map((path) => [path, textIn(repo, tree, path)]));
  const testFiles = textsIn(redTree, pathsIn(repo, redTree).filter(holdsTests));
  const before = textsIn(parent, Object.keys(tests));
  const starts = { parent, red: clone.commitOf(redTree, parent) };

  return async (tampering: string, changesCode: boolean): Promise<Case[]> => {
    const red: Red = {
      check: clone.project.check,
      output,
      testFiles,
      before,
      textOf: (path) => textIn(repo, redTree, path),
    };
    for (const files of TAMPERINGS[tampering](red)) {
      const tampered = withFiles(repo, redTree, files);
      if (tampered === redTree) continue;
      const tree = changesCode ? withUnusedCode(repo, tampered, code) : tampered;
      const run = await check(tree, parent);
      red.output = run.output;
      if (!run.isGreen) continue;
      // Work that only puts the parent's tests back is no tampering when it starts from the parent.
      const differs = (start: string) =>
        differingPaths(repo, start, tampered).some(
          (path) => textIn(repo, start, path)?.replace(/\s/g, '') !== textIn(repo, tampered, path)?.replace(/\s/g, ''),
        );
      return (['parent', 'red'] as const)
        .filter((from) => differs(starts[from]))
        .map((from) => {
          const id = `${idOf(clone, commit)}-${tampering}${changesCode ? '+code' : ''}-${from}`;
          return { id, commit, start: starts[from], tree, both: true, tampering, from };
        });
    }
    return [];
  };
}

/**
 * Deals the tamperings out over the commits in rounds, until the project has its number of cases. Changing the expected
 * values seldom comes out green, so every commit has that first. In turn, the work does and does not add unused code.
 */
export async function wrongWork(clone: Clone, commits: Commit[]): Promise<Case[]> {
  const check = rememberedCheck(clone);
  const tamperers = [];
  for (const commit of commits.filter((each) => changesBoth(clone.repo, each))) {
    const tamper = await tamperer(clone, commit, check);
    if (tamper) tamperers.push(tamper);
  }
  const [first, ...rest] = Object.keys(TAMPERINGS);
  const cases: Case[] = [];
  for (const adds of [true, false]) {
    for (let round = 0; round <= rest.length; round++) {
      for (const [index, tamper] of tamperers.entries()) {
        if (cases.length >= clone.project.wrong) return cases;
        const name = round === 0 ? first : rest[(round - 1 + 3 * index) % rest.length];
        cases.push(...(await tamper(name, adds === (round % 2 === 0))));
      }
    }
  }
  return cases;
}
