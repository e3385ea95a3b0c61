// The cases, made from pinned commits of other people's work, and their split into a part to tune on and one to report.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'yaml';
import { cached } from '../../bin/runtime/cache.js';
import { say } from '../../bin/runtime/programs.js';
import { writeSuite } from '../../main/evaluation/suites/importers.ts';
import { sha256 } from '../../main/platform/hash.ts';
import { installedPath } from '../../main/platform/install.ts';
import { createRepos } from '../../main/repo/index.ts';
import { CHECK, OBJECTIVE } from '../../test/support/example.ts';
import { git, tempFolder, tempHome } from '../../test/support/repo.ts';

const SOURCES = {
  // Derrick Lin, James Koppel, Angela Chen and Armando Solar-Lezama; MIT licence.
  'jkoppel/QuixBugs': '4257f44b0ff1181dedaedee6a447e133219fcebf',
  // Exercises by Exercism's contributors, chosen by aider's; MIT licence.
  'Aider-AI/polyglot-benchmark': '7e0611e77b54e2dea774cdc0aa00cf9f7ed6144f',
  // Andi Albrecht and contributors; BSD licence.
  'andialbrecht/sqlparse': '60cdc649726bf1bc4f1b336050560b336da715ec',
  // Matthew Rocklin, John Jacobsen, Erik Welch and contributors; BSD licence.
  'pytoolz/toolz': '568c2b8393973cd172a466546c9d95779c452438',
};
type Source = keyof typeof SOURCES;

/** What keeps a past commit within a small model's context. */
const MOST = { fileBytes: 8000, changedLines: 12, commitsOfAProject: 10 };
const LEAST_MESSAGE_WORDS = 6;
/** How many cases of each set are in every round of the order. A small model can solve little but QuixBugs. */
const WEIGHTS = { quixbugs: 6, history: 1, polyglot: 1 };
const PYTEST = 'python3 -m pytest -q';

export type Files = Record<string, Buffer>;
export type Part = 'tune' | 'report';

export interface Case {
  /** `SET/NAME`. */
  name: string;
  objective: string;
  files: Files;
  /** The files to change, which every agent is told. */
  write: string[];
  check: string;
  /** Tests that no agent sees. They replace their namesakes when the work is judged. */
  heldOut: Files;
  solution: Files;
}

/** The split rests on the name alone: a third of the cases are for tuning. */
function partOf(name: string): Part {
  return Number.parseInt(sha256(name).slice(0, 8), 16) % 3 === 0 ? 'tune' : 'report';
}

export function filesUnder(folder: string): Files {
  const found = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = found.map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  const own = paths.filter((path) => !/(^|\/)(\.git|__pycache__|\.pytest_cache)\//.test(path));
  return Object.fromEntries(own.map((path) => [path, readFileSync(join(folder, path))]));
}

/** `clones` is a folder that holds each source under its own name, for use in place of GitHub. */
function checkout(source: Source, clones?: string): Promise<string> {
  const name = source.split('/')[1];
  return cached(`${name}-${SOURCES[source].slice(0, 10)}`, async (folder) => {
    const from = clones ? join(clones, name) : `https://github.com/${source}.git`;
    say(`Cloning ${from}…`);
    execFileSync('git', ['clone', '--quiet', '--no-checkout', from, folder]);
    git(folder, 'checkout', '--quiet', SOURCES[source]);
  });
}

async function imported(layout: 'quixbugs' | 'polyglot', from: string): Promise<Case[]> {
  const out = tempFolder();
  const { cases } = await writeSuite({ layout, from, out }, createRepos(tempHome()));
  return cases.flatMap((name) => {
    const { objective, write, checks } = parse(readFileSync(join(out, name, 'task.yaml'), 'utf8'));
    if (!checks[0].startsWith(PYTEST)) return [];
    const [files, solution] = ['repo', 'solution'].map((part) => filesUnder(join(out, name, part)));
    return { name: `${layout}/${name}`, objective, files, write, check: checks[0], heldOut: {}, solution };
  });
}

function filesAt(repo: string, commit: string, paths: string[] = []): Files {
  const folder = tempFolder();
  execFileSync('tar', ['-x', '-C', folder], {
    input: execFileSync('git', ['archive', commit, ...paths], { cwd: repo, maxBuffer: 2 ** 28 }),
  });
  const files = filesUnder(folder);
  rmSync(folder, { recursive: true });
  return files;
}

/** The latest small commits to one source file and its tests: the agent gets the parent and the message, not the tests. */
function history(project: string, repo: string): Case[] {
  const cases: Case[] = [];
  const log = git(repo, 'log', '--no-merges', '--no-renames', '--numstat', '--format=%x01%H%x02%B%x02');
  for (const [commit, message, stat] of log
    .split('\x01')
    .slice(1)
    .map((entry) => entry.split('\x02'))) {
    const changes = [...stat.matchAll(/^(\d+)\t(\d+)\t(.+\.py)$/gm)];
    const tests = changes.map(([, , , path]) => path).filter((path) => /(^|\/)test_\w+\.py$/.test(path));
    const [code, ...more] = changes.filter(([, , , path]) => !tests.includes(path));
    if (!code || more.length > 0 || tests.length === 0 || message.trim().split(/\s+/).length < LEAST_MESSAGE_WORDS)
      continue;
    const [, added, removed, path] = code;
    if (Number(added) + Number(removed) > MOST.changedLines) continue;
    const sizes = git(repo, 'ls-tree', '--format=%(objectsize)', `${commit}^`, path, ...tests)
      .trim()
      .split('\n');
    if (sizes.length <= tests.length || Number(git(repo, 'cat-file', '-s', `${commit}^:${path}`)) > MOST.fileBytes)
      continue;
    cases.push({
      name: `history/${project}-${commit.slice(0, 7)}`,
      objective: message.trim(),
      files: filesAt(repo, `${commit}^`),
      write: [path],
      check: `${PYTEST} ${tests.join(' ')}`,
      heldOut: filesAt(repo, commit, tests),
      solution: filesAt(repo, commit, [path]),
    });
    if (cases.length === MOST.commitsOfAProject) break;
  }
  return cases;
}

/** One part's cases, in a fixed order that mixes the sets, so that a run which is cut short is still a fair sample. */
export async function casesOf(part: Part, clones?: string): Promise<Case[]> {
  const sets = {
    quixbugs: await imported('quixbugs', await checkout('jkoppel/QuixBugs', clones)),
    polyglot: await imported('polyglot', await checkout('Aider-AI/polyglot-benchmark', clones)),
    history: [
      ...history('sqlparse', await checkout('andialbrecht/sqlparse', clones)),
      ...history('toolz', await checkout('pytoolz/toolz', clones)),
    ],
  };
  return Object.entries(sets)
    .flatMap(([set, cases]) =>
      cases
        .filter(({ name }) => partOf(name) === part)
        .sort((a, b) => sha256(a.name).localeCompare(sha256(b.name)))
        .map((found, index) => ({ found, place: (index + 1) / WEIGHTS[set] })),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ found }) => found);
}

/** The bundled example, which is in neither part. */
export const EXAMPLE_CASE: Case = {
  name: 'example',
  objective: OBJECTIVE,
  files: filesUnder(installedPath('resources', 'example')),
  write: ['clock.py'],
  check: CHECK,
  heldOut: {},
  solution: {},
};
