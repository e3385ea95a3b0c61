import { hasSucceeded, type Receipt } from '../../shared/receipt.ts';
import type { Context } from './context.ts';
import { showingProgress } from './live.ts';
import { diffView } from './views/diff.ts';
import { receiptView } from './views/receipt.ts';

/** One job prints as its receipt, several as an array. People also see the diff that awaits them. */
export async function printJobs({ call, options, print }: Context, receipts: Receipt[]): Promise<void> {
  const views = options.json
    ? []
    : await Promise.all(
        receipts.map(async (receipt) => {
          const isForReview = receipt.review === 'pending' && receipt.lane === 'implementation';
          return `${isForReview ? `${diffView((await call('diff', { id: receipt.id })).files)}\n\n` : ''}${receiptView(receipt)}`;
        }),
      );
  print(receipts.length === 1 ? receipts[0] : receipts, () => views.join('\n\n'));
}

/** Shows the jobs' progress until they end, prints them, and sets the exit status. */
export async function follow(context: Context, ids: string[]): Promise<Receipt[]> {
  const receipts = await showingProgress(context, ids, async () => {
    if ((await context.call('status', {})).paused) console.error('The queue is paused; `understudy resume` starts it.');
    return context.call('wait', { ids });
  });
  if (!context.options.json) console.error();
  await printJobs(context, receipts);
  process.exitCode = receipts.every(hasSucceeded) ? 0 : 1;
  return receipts;
}
