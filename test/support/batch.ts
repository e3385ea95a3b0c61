// Chores that a scripted model can do on any base, and their way from one command to one branch.
import { block } from './example.ts';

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
