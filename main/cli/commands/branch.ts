import type { Command } from 'commander';
import type { Push } from '../../../shared/api.ts';
import type { Branch } from '../../../shared/delivery.ts';
import { reasonOf } from '../../../shared/fault.ts';
import { formatCommand, plural, reveal } from '../../../shared/format.ts';
import { isUnproved } from '../../../shared/receipt.ts';
import { gitUser } from '../../deliver/git-user.ts';
import { type Context, connected } from '../context.ts';
import { showingProgress } from '../live.ts';
import { paint, table } from '../terminal.ts';
import { overrules } from './review.ts';

function summary({ name, base, jobs, left_out }: Branch): string {
  const count = jobs.filter(({ branched }) => branched?.subject).length;
  const rows = table(
    jobs.map((job) => [
      ['yellow', `  ${job.branched?.subject ? job.branched.commit.slice(0, 7) : ''}`],
      ['bold', job.id],
      ['none', `${job.branched?.subject ?? 'needed no commit'}${isUnproved(job) ? '  (unproved)' : ''}`],
    ]),
  );
  return [
    `${paint('green', 'branch')} ${paint('bold', name)}  ${plural(count, 'commit')} on ${base.slice(0, 7)}`,
    rows,
    ...left_out.map(({ id, why }) => paint('yellow', `  Left out: ${id}. ${why}`)),
    paint('dim', `Nothing was pushed, and no hook ran. To look at it: ${formatCommand(['git', 'switch', name])}`),
  ].join('\n');
}

async function branch(context: Context, anyway: boolean | undefined): Promise<Branch> {
  const { call, by, repo: from, arg: name } = context;
  const ids = context.args.slice(1);
  const make = (): Promise<Branch> => call('branch', { name, ids, by, from, anyway, git_env: gitUser() });
  // The checks run once for all the jobs, so their timelines would only repeat each other.
  const stepOf = (push: Push): string | undefined =>
    push.type === 'job' && ids.some((id) => id === push.receipt.id || id === push.receipt.batch?.id)
      ? (push.receipt.step ?? '')
      : undefined;
  return showingProgress(context, ids, make, stepOf).catch(async (error: unknown) => {
    if (await overrules(context, reasonOf(error))) return branch(context, true);
    throw error;
  });
}

export function addBranchCommand(program: Command): void {
  program
    .command('branch <name> <id...>')
    .description("make a branch from HEAD with a commit for each accepted job, and print a pull request's text")
    .option('--anyway', 'go ahead even from another worktree, or in the middle of a git operation')
    .action(
      connected<{ anyway?: boolean }>(async (context) => {
        const made = await branch(context, context.options.anyway);
        const { title, body } = made.pull_request;
        // Standard output is the pull request alone, so that it can be piped.
        if (!context.options.json) console.error(`${summary(made)}\n`);
        context.print(made, () => reveal(`${title}\n\n${body}`.trimEnd()));
      }),
    );
}
