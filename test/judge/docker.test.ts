import { expect, test } from 'vitest';
import { FEE, FEE_FILES, judgeOf, UNITTEST } from './support.ts';

// The image has older runners than the host, and a sitecustomize of its own.
const NODE_FILES = {
  'fee.js': 'exports.fee = () => 0;',
  'fee.test.js': "require('node:test')('rate', () => require('node:assert').equal(require('./fee.js').fee(200), 6));",
};

test.each([
  [UNITTEST, FEE_FILES, 'fee.py', FEE.right, 'import os\nos._exit(0)'],
  ['python3 -m pytest -q', FEE_FILES, 'fee.py', FEE.right, 'import os\nos._exit(0)'],
  ['node --test', NODE_FILES, 'fee.js', 'exports.fee = (amount) => amount * 0.03;', 'process.exit(0);'],
])('reads %s in Docker', async (check, files, path, right, exits) => {
  const { judge, verify, outcome } = await judgeOf(files, check, {}, { engine: 'docker' });
  expect(judge.baselineReport).not.toMatch(/\/work|\/usr/);
  const { verification, evidence } = await verify({ [path]: right });
  expect([verification, evidence.fixed]).toEqual(['passed', [expect.stringMatching(/rate$/)]]);
  expect(await outcome({ [path]: exits })).toBe('exited-early');
});
