// A green repository, and chores in it that no test can prove.
import { block } from './example.ts';
import { gitRepo } from './repo.ts';

export const LIBRARY = {
  '.understudy.toml': 'checks = ["python3 -m unittest -q"]\n',
  'README.md': '# Libary\n',
  'fee.py': 'def fee(days):\n    rate = 2\n    return days * rate\n',
  'test_fee.py':
    'import unittest\nfrom fee import fee\n\nclass Fee(unittest.TestCase):\n    def test_five_days(self):\n        self.assertEqual(fee(5), 10)\n',
};

/** It has nothing to do with either chore. */
export const ALREADY_RED = {
  'test_tax.py':
    'import unittest\n\nclass Tax(unittest.TestCase):\n    def test_vat(self):\n        self.assertEqual(19, 20)\n',
};

export const SPELL = {
  objective: 'Mend the spelling in README.md',
  reply: `${block('README.md', '# Libary', '# Library')}\nDONE`,
};

/** It makes the old assertion wrong. */
export const RAISE = {
  objective: 'The late fee is 3 a day',
  reply: [
    block('fee.py', '    rate = 2', '    rate = 3'),
    block('test_fee.py', '        self.assertEqual(fee(5), 10)', '        self.assertEqual(fee(5), 15)'),
    'DONE',
  ].join('\n'),
};

export function libraryRepo(files = {}) {
  return gitRepo({ ...LIBRARY, ...files });
}
