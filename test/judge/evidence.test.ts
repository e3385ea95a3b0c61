import { expect, test } from 'vitest';
import { runBaseline } from '../../main/judge/index.ts';
import type { Run, Sandbox } from '../../main/sandbox/sandbox.ts';
import { overlayOf } from '../support/repo.ts';
import { FEE, FEE_FILES, judgeOf, sandboxOf, signal, taskOf, UNITTEST } from './support.ts';

const HIDDEN = FEE.tests.replace('fee(200), 6', 'fee(4100), 123').replace('test_rate', 'test_secret');
const HELD_OUT = { files: ['test_hidden.py'], checks: [['python3', '-m', 'unittest', 'test_hidden']] };
const SPECIAL = 'def fee(amount):\n    if amount == 200:\n        return 6\n    return 0\n';

test('held-out checks stop a fitted candidate, and tell only counts and categories', async () => {
  const { judge, verify, check } = await judgeOf({ ...FEE_FILES, 'test_hidden.py': HIDDEN }, UNITTEST, {
    held_out: HELD_OUT,
  });
  const verdict = await verify({ 'fee.py': SPECIAL });
  expect(verdict).toMatchObject({ verification: 'failed', evidence: { held_out: 'failed' } });
  expect(verdict.report).toContain('1 of 2 held-out tests failed (wrong result: 1).');
  const spy = await check({ 'fee.py': 'import os\nraise Exception(os.listdir("."))' });
  expect(spy.report).toContain('test_fee.py');
  expect(JSON.stringify([verdict, judge.baselineReport, spy])).not.toMatch(/hidden|secret|4100|123/);
  expect(await check({ 'fee.py': SPECIAL })).toMatchObject({ green: false, report: verdict.report });
  expect(judge.scope.isHidden('test_hidden.py')).toBe(true);
  expect(await judge.scope.refusal('test_hidden.py')).not.toBeNull();
  expect(await verify({ 'fee.py': FEE.right })).toMatchObject({
    verification: 'passed',
    evidence: { held_out: 'passed' },
  });
});

test('a held-out script is hidden though no glob names it, and its output goes nowhere', async () => {
  const files = { ...FEE_FILES, 'exam.py': 'from fee import fee\nassert fee(4100) == 123, "secret"\n' };
  const { judge, verify } = await judgeOf(files, UNITTEST, {
    held_out: { files: [], checks: [['python3', 'exam.py']] },
  });
  expect(judge.scope.isHidden('exam.py')).toBe(true);
  expect((await verify({ 'fee.py': SPECIAL })).reason?.message).toBe('1 held-out check failed.');
});

/** Runs share nothing, so chance is played by the number of the run, which each is told. */
async function judgeWithRunNumbers(tests: string, replications = 2) {
  const task = taskOf(UNITTEST, { limits: { replications } });
  const { snapshot, sandbox } = await sandboxOf({ ...FEE_FILES, 'test_fee.py': tests }, task.checks);
  let runs = 0;
  const run = ({ commands, ...rest }: Run, stop: AbortSignal) => {
    const RUN = String(rest.collect.includes('calls') ? 0 : ++runs);
    return sandbox.run({ ...rest, commands: commands.map(({ argv, env }) => ({ argv, env: { ...env, RUN } })) }, stop);
  };
  const numbered = { snapshot, paths: sandbox.paths, report: sandbox.report, run } as Sandbox;
  return runBaseline({ task, snapshot, sandbox: numbered, risky: [], emit: () => {} }, signal);
}

test('a candidate that fails one replication is inconclusive, and stays so', async () => {
  const judge = await judgeWithRunNumbers(FEE.tests, 3);
  const overlay = overlayOf({ 'fee.py': 'import os\nfee = lambda n: 0 if os.environ["RUN"] == "4" else n * 3 // 100' });
  expect(await judge.verify(overlay, signal)).toMatchObject({
    verification: 'inconclusive',
    reason: { code: 'flaky' },
    evidence: { replications: { passed: 2, required: 3 } },
  });
  expect((await judge.verify(overlay, signal)).verification).toBe('inconclusive');
});

test.each([
  ['a flaky test', '("2", "4")', true, 'inconclusive', 'flaky-tests'],
  ['a regression', '("2",)', false, 'failed', 'checks-failed'],
])('repeated baselines tell %s', async (_, redRuns, green, verification, code) => {
  const moody = `    def test_moody(self):\n        self.assertNotIn(__import__("os").environ["RUN"], ${redRuns})\n`;
  const judge = await judgeWithRunNumbers(FEE.tests + moody);
  const overlay = overlayOf({ 'fee.py': FEE.right });
  expect((await judge.check(overlay, signal)).green).toBe(green);
  expect(await judge.verify(overlay, signal)).toMatchObject({ verification, reason: { code } });
});

test('the probe marks the hunks and lines that no check notices, and leaves no events', async () => {
  const other = (operator: string) => `\n\n# Unused.\ndef is_large(amount):\n    return amount ${operator} 1000\n`;
  const { probe, phases } = await judgeOf({ ...FEE_FILES, 'fee.py': FEE.wrong + other('>') }, UNITTEST);
  const { flags, mutants } = await probe({ 'fee.py': FEE.right + other('>=').replace('Unused', 'Still unused') });
  expect(flags).toEqual([
    { code: 'untested-change', message: 'No check notices when this change is undone.', path: 'fee.py', line: 7 },
    { code: 'surviving-mutant', message: 'No check notices when `>=` becomes `<`.', path: 'fee.py', line: 7 },
  ]);
  expect(mutants).toEqual({ caught: 1, total: 2 });
  expect(phases()).toEqual(['baseline', 'replication', 'replication']);
});
