import type { Receipt } from '../../shared/receipt.ts';
import type { Context } from './context.ts';
import { exitStatusOfJobs } from './exit-status.ts';
import { showingProgress } from './live.ts';
import { paint } from './terminal.ts';
import { diffView } from './views/diff.ts';
import { behaviourLines, changedExpectationLines, findingLines } from './views/evidence.ts';
import { receiptView } from './views/receipt.ts';

/** The receipt with what a reviewer should look at. `withDiff` also shows a person the diff that awaits them. */
export async function describeJob(
  { call, options }: Context,
  id: string,
  withDiff: boolean,
): Promise<{ value: object; view: string }> {
  const { receipt, evidence, failure } = await call('job', { id });
  const { flags = [], changed_expectations = [], still_failing = [], behaviour = null } = evidence ?? {};
  const isForReview = withDiff && !options.json && receipt.review === 'pending' && receipt.lane === 'implementation';
  const lines = [
    ...changedExpectationLines(evidence),
    ...behaviourLines(evidence),
    ...(isForReview ? [diffView((await call('diff', { id })).files), ''] : []),
    receiptView(receipt),
    ...findingLines(evidence),
    ...(failure ? ['', paint('dim', failure)] : []),
  ];
  return {
    value: { ...receipt, changed_expectations, flags, behaviour, still_failing, failure },
    view: lines.join('\n'),
  };
}

/** One job prints as its receipt, several as an array. */
export async function printJobs(context: Context, receipts: Receipt[]): Promise<void> {
  const jobs = await Promise.all(receipts.map(({ id }) => describeJob(context, id, true)));
  const values = jobs.map(({ value }) => value);
  context.print(values.length === 1 ? values[0] : values, () => jobs.map(({ view }) => view).join('\n\n'));
}

/** Shows the jobs' progress until they end, prints them, and sets the exit status. */
export async function follow(context: Context, ids: string[]): Promise<Receipt[]> {
  const receipts = await showingProgress(context, ids, async () => {
    if ((await context.call('status', {})).paused) console.error('The queue is paused; `understudy resume` starts it.');
    return context.call('wait', { ids });
  });
  if (!context.options.json) console.error();
  await printJobs(context, receipts);
  process.exitCode = exitStatusOfJobs(receipts);
  return receipts;
}
