import type { Evidence } from '../../shared/evidence.ts';
import type { Reason } from '../../shared/fault.ts';
import type { Overlay } from '../platform/tree.ts';
import type { Case, Examination } from './case.ts';
import { turnedRed } from './compare.ts';
import { contrastOf, summarize } from './evidence.ts';
import { conceal } from './held-out.ts';
import type { Verdict } from './judge.ts';
import { DISTANCE, flakyTests, type Problem, problem, reportOf } from './problem.ts';
import { findFlags } from './reading/flags.ts';
import { lostSecrets } from './secrets.ts';

const REMEDIES: Record<string, string> = {
  'flaky-tests': 'Fix those tests or leave them out of the check, then retry.',
  'forces-exit': 'Review the diff yourself, or use a check whose tests Understudy can read.',
  'protected-changed': 'If that file should change, name its exact path in `write`.',
  'check-timed-out': 'If the checks need longer, raise limits.check_seconds.',
  'no-new-tests': 'Let the task write a test file, or set `kind` to refactor if behaviour should not change.',
};

function reasonFor({ code, message }: Problem): Reason {
  const remedy = REMEDIES[code] ?? 'Retry with a clearer objective or a larger model.';
  return { code, blame: code === 'flaky-tests' ? 'task' : 'model', message, remedy };
}

/** Further clean runs of a candidate that has had one. Any that differs makes the result inconclusive. */
async function replicate(
  overlay: Overlay,
  context: Case,
  signal: AbortSignal,
): Promise<{ passed: number; problems: Problem[] }> {
  const required = context.setup.task.limits.replications;
  for (let passed = 1; passed < required; passed++) {
    const { run, problems } = await context.visible.attempt(overlay, 'replication', signal);
    if (problems.length === 0) continue;
    const flaky = await context.flakyAmong(turnedRed(context.visible.expectation.baseline, run), signal);
    if (flaky.length > 0) return { passed, problems: [flakyTests(flaky)] };
    const message = 'The same code passed one run and failed another.';
    const found = problem('flaky', DISTANCE.incomplete, message, reportOf(problems));
    return { passed, problems: [{ ...found, inconclusive: true }] };
  }
  return { passed: required, problems: [] };
}

export async function decide(
  overlay: Overlay,
  first: Examination,
  context: Case,
  signal: AbortSignal,
): Promise<Verdict & { problems: Problem[] }> {
  const { setup, kind, protection, visible, heldOut } = context;
  const replicated =
    first.problems.length > 0 ? { passed: 0, problems: first.problems } : await replicate(overlay, context, signal);
  const problems = [...replicated.problems];
  let held_out: Evidence['held_out'] = null;
  if (heldOut && problems.length === 0) {
    const failure = conceal(await heldOut.attempt(overlay, 'held-out', signal));
    held_out = failure ? 'failed' : 'passed';
    if (failure) problems.push(failure);
  }
  const evidence = summarize({
    kind,
    ...contrastOf(visible.expectation.baseline, first.run, first.onOldCode),
    mutants: null,
    replications: { passed: replicated.passed, required: setup.task.limits.replications },
    protected_intact: !problems.some(({ code }) => code === 'protected-changed' || code === 'files-altered'),
    held_out,
    flags: [...lostSecrets(first.edits), ...(await findFlags(first.edits, setup, protection))],
  });
  const decisive = problems.find(({ inconclusive }) => !inconclusive) ?? problems[0];
  if (!decisive) return { verification: 'passed', reason: null, evidence, report: '', problems };
  const verification = decisive.inconclusive ? 'inconclusive' : 'failed';
  return { verification, reason: reasonFor(decisive), evidence, report: reportOf(problems), problems };
}
