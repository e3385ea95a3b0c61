// A small repository with a bug to fix, and one with a function to tidy.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { block } from '../support/example.ts';
import { gitRepo } from '../support/repo.ts';
import { startRig } from './rig.ts';

export const FEE = 'def fee(days):\n    rate = 2\n    return days + rate\n';
export const FEE_FIXED = FEE.replace('days + rate', 'days * rate');
export const FEE_TEST =
  'import unittest\nfrom fee import fee\n\nclass T(unittest.TestCase):\n    def test_fee(self):\n        self.assertEqual(fee(5), 10)\n';
export const FEE_FIX = block('fee.py', '    return days + rate', '    return days * rate');
export const TIDY = `${block('fee.py', '    return days * rate', '    return rate * days')}\nDONE`;
export const FEE_TASK = { objective: 'The fee is the rate for each day', checks: ['python3 -m unittest -q'] };
export const FEE_PATCH =
  '--- a/fee.py\n+++ b/fee.py\n@@ -2,2 +2,2 @@\n     rate = 2\n-    return days + rate\n+    return days * rate\n';

export function feeRepo(files = {}) {
  return gitRepo({ 'fee.py': FEE, 'test_fee.py': FEE_TEST, ...files });
}

/** The controller with a verified fix of the fee, as `job`. */
export async function startFeeRig({ script = [FEE_FIX], files = {}, task = {} } = {}) {
  const rig = await startRig(script);
  const repo = feeRepo(files);
  const runFee = async (where = repo) => rig.wait(await rig.submit({ ...FEE_TASK, ...task }, { repo: where }));
  return {
    ...rig,
    repo,
    runFee,
    job: await runFee(),
    read: (path = 'fee.py') => readFileSync(join(repo, path), 'utf8'),
  };
}
