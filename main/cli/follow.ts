import { type Batch, currentJobs, isBatchId } from '../../shared/batches.ts';
import { hasEnded, type Receipt } from '../../shared/receipt.ts';
import type { Context } from './context.ts';
import { exitStatusOfJobs } from './exit-status.ts';
import { progressOfBatch, showingProgress } from './live.ts';
import { paint } from './terminal.ts';
import { batchView } from './views/batch.ts';
import { diffView } from './views/diff.ts';
import { behaviourLines, changedExpectationLines, findingLines } from './views/evidence.ts';
import { receiptView } from './views/receipt.ts';

/** The receipt with what a reviewer should look at. `withDiff` also shows a person the diff that awaits them. */
export async function describeJob(
  { call, options }: Context,
  id: string,
  withDiff: boolean,
): Promise<{ value: Receipt; view: string }> {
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
  const value = { ...receipt, changed_expectations, flags, behaviour, still_failing, failure };
  return { value, view: lines.join('\n') };
}

/** These ids, with each batch's current jobs in its place. */
export async function jobIds({ call }: Context, ids: string[]): Promise<string[]> {
  const lists = ids.map(async (id) =>
    isBatchId(id) ? currentJobs((await call('batch', { id })).jobs).map((job) => job.id) : id,
  );
  return (await Promise.all(lists)).flat();
}

/** The batch that these jobs are the whole of. */
async function wholeBatch({ call }: Context, receipts: Receipt[]): Promise<Batch | null> {
  const id = receipts[0]?.batch?.id;
  if (id === undefined || receipts.some(({ batch }) => batch?.id !== id)) return null;
  const batch = await call('batch', { id });
  return batch.progress.total === receipts.length && receipts.length > 1 ? batch : null;
}

/** One job prints as its receipt, unless it `isList`, and several as an array. People get a batch as a table. */
export async function printJobs(context: Context, receipts: Receipt[], isList = receipts.length > 1): Promise<void> {
  const batch = !context.options.json && (await wholeBatch(context, receipts));
  if (batch) return console.log(batchView(batch));
  const jobs = await Promise.all(receipts.map(({ id }) => describeJob(context, id, true)));
  const values = jobs.map(({ value }) => value);
  context.print(isList ? values : values[0], () => jobs.map(({ view }) => view).join('\n\n'));
}

/** Shows the jobs' progress until they end, prints them, and sets the exit status. */
export async function follow(context: Context, ids: string[], isList?: boolean): Promise<Receipt[]> {
  const { call } = context;
  const untilEnded = async (): Promise<Receipt[]> => {
    const receipts = await call('wait', { ids });
    // One that had ended is redone when a sibling under it is rejected.
    return receipts.every(hasEnded) ? receipts : untilEnded();
  };
  const batch = ids.length > 1 ? await wholeBatch(context, await call('wait', { ids, timeout_ms: 0 })) : null;
  const work = async (): Promise<Receipt[]> => {
    if ((await call('status', {})).paused) console.error('The queue is paused; `understudy resume` starts it.');
    return untilEnded();
  };
  const receipts = await showingProgress(context, ids, work, batch ? progressOfBatch(batch) : undefined);
  if (!context.options.json) console.error();
  await printJobs(context, receipts, isList);
  process.exitCode = exitStatusOfJobs(receipts);
  return receipts;
}
