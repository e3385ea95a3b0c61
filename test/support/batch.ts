// Chores that a scripted model can do on any base, and their way from one command to one branch.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { block } from './example.ts';
import { git, writeFiles } from './repo.ts';
import { startScriptedModel } from './scripted-model.ts';
import { newUser } from './user.ts';

const WORDS = 'def words(n):\n    found = []\n    return found\n\n\ndef double(n):\n    return n\n';
const NUMBERS = ['one', 'two', 'three'];
const TESTS = [
  'import unittest\nimport words\n\n\nclass T(unittest.TestCase):',
  '    def test_none(self):\n        self.assertEqual(words.words(0), [])\n',
  '    def test_double(self):\n        self.assertEqual(words.double(4), 8)\n',
  ...NUMBERS.map(
    (word, at) => `    def test_${word}(self):\n        self.assertEqual(words.words(${at + 1}), ["${word}"])\n`,
  ),
];
export const WORDS_REPO = { 'words.py': WORDS, 'test_words.py': TESTS.join('\n') };

/** By the test that each mends. The numbers all add lines in the same place. */
export const WORD_FIXES: Record<string, string> = {
  test_double: block('words.py', 'def double(n):\n    return n', 'def double(n):\n    return 2 * n'),
  ...Object.fromEntries(
    NUMBERS.map((word, at) => [
      `test_${word}`,
      block(
        'words.py',
        '    return found',
        `    if n == ${at + 1}:\n        found.append("${word}")\n    return found`,
      ),
    ]),
  ),
};

/** The test that a prompt's task names. */
export function testAskedFor(prompt: string): string {
  return /^Task: .*\b(test_\w+) pass/m.exec(prompt)?.[1] ?? '';
}

/** Has the repository's chores done, accepts them at once and makes the branch `night`, all beside unfinished work. */
export async function choresToBranch(repo: string, fixes: Record<string, string>) {
  const model = await startScriptedModel(({ prompt }) => fixes[testAskedFor(prompt)] ?? 'GIVE UP It is not scripted');
  const user = newUser(`default_model = "scripted"\n${model.profile()}`);
  git(repo, 'config', 'user.name', 'Ada');
  git(repo, 'config', 'user.email', 'ada@example.com');
  writeFiles(repo, { 'staged.txt': 'staged\n' });
  git(repo, 'add', 'staged.txt');
  writeFiles(repo, { 'staged.txt': 'staged, and edited since\n', 'untracked.txt': 'untracked\n' });
  const state = () =>
    JSON.stringify([
      git(repo, '--no-optional-locks', 'status', '--porcelain=v2', '--branch', '--ignored'),
      git(repo, '--no-optional-locks', 'diff-files', '--patch'),
      readFileSync(join(repo, '.git/index'), 'base64'),
    ]);
  const before = state();
  const ms: Record<string, number> = {};
  const cli = async (...args: string[]) => {
    const started = performance.now();
    const { status, stdout, stderr } = await user.cli(repo, ...args, '--json');
    if (status !== 0)
      throw new Error(`understudy ${args[0]} ended with ${status}:\n${stderr}\n${stdout.slice(0, 3000)}`);
    ms[args[0]] = performance.now() - started;
    return JSON.parse(stdout);
  };

  try {
    const jobs = await cli('chores', 'test', '--run');
    await cli('review', '--accept', ...jobs.map(({ id, candidate }) => `${id}:${candidate.hash}`));
    await cli('branch', 'night', jobs[0].batch.id);
    const commits = git(repo, 'log', '--format=%s', 'HEAD..night').trim().split('\n');
    return { jobs, commits, ms, requests: model.requests.length, isUntouched: state() === before };
  } finally {
    await user.stop();
    await model.stop();
  }
}
