import type { Command } from 'commander';
import { refuse } from '../../../shared/fault.ts';
import { connected } from '../context.ts';

export function addRestoreCommand(program: Command): void {
  program
    .command('restore <id>')
    .description('bring back what was left out of a candidate, for you to review')
    .action(
      connected(async ({ call, arg: id, by, printReceipt }) => {
        const { candidate } = (await call('job', { id })).receipt;
        if (!candidate) refuse('empty-diff', `Job ${id} has changed no file.`, `\`understudy show ${id}\` says why.`);
        printReceipt(await call('restoreWhole', { id, hash: candidate.hash, by }));
      }),
    );
}
