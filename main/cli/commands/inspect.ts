import { type Command, Option } from 'commander';
import type { Params } from '../../../shared/api.ts';
import { isBatchId } from '../../../shared/batches.ts';
import { refuse } from '../../../shared/fault.ts';
import { type Context, connected } from '../context.ts';
import { describeJob, follow, jobIds } from '../follow.ts';
import { positive } from '../options.ts';
import { batchView } from '../views/batch.ts';
import { diffView } from '../views/diff.ts';
import { jobsView } from '../views/receipt.ts';
import { timelineView } from '../views/timeline.ts';

const SCREENFUL = 40;
const NO_JOBS = 'No jobs. Start one with: understudy run "OBJECTIVE" --check "COMMAND"';

async function show(context: Context): Promise<void> {
  if (isBatchId(context.arg)) {
    const batch = await context.call('batch', { id: context.arg });
    return context.print(batch, () => batchView(batch));
  }
  const { value, view } = await describeJob(context, context.arg, false);
  context.print(value, () => view);
}

async function wait(context: Context): Promise<void> {
  const { args } = context;
  await follow(context, await jobIds(context, args), args.length > 1 || args.some(isBatchId));
}

/** A terminal gets a view for reading; a pipe or a file gets the patch, byte for byte. */
async function diff({ call, arg: id, options, print }: Context): Promise<void> {
  const { candidate } = (await call('job', { id })).receipt;
  if (!candidate?.files.length)
    refuse('empty-diff', `Job ${id} has changed no file.`, `\`understudy show ${id}\` says why.`);
  const patch = async (exact: boolean): Promise<Buffer> => Buffer.from(await call('patch', { id, exact }), 'base64');
  if (!options.json && !process.stdout.isTTY) return void process.stdout.write(await patch(true));
  const { hash, files } = await call('diff', { id });
  print({ id, hash, patch: options.json && String(await patch(false)), files }, () => diffView(files));
}

export function addInspectCommands(program: Command): void {
  program
    .command('wait <id...>')
    .description('show progress until the jobs or batches end, then print their receipts')
    .action(connected(wait));

  program.command('show <id>').description("print a job's receipt, or a batch's progress").action(connected(show));

  program
    .command('jobs')
    .description('list jobs, those that need you first')
    .addOption(new Option('--filter <state>', 'only these').choices(['review', 'active', 'done', 'failed']))
    .option('--search <text>', 'only those whose objective, repository or model holds this')
    .option('--limit <count>', `at most this many (default: ${SCREENFUL} on a terminal, else all)`, positive)
    .action(
      connected<Params<'jobs'>>(async ({ call, print, options: { filter, search, limit, json } }) => {
        const { jobs, total } = await call('jobs', {
          filter,
          search,
          limit: limit ?? (process.stdout.isTTY && !json ? SCREENFUL : undefined),
        });
        print(jobs, () => (total > 0 ? jobsView(jobs, total) : filter || search ? 'No job matches.' : NO_JOBS));
      }),
    );

  program
    .command('diff <id>')
    .description("print a job's candidate; piped, a patch that git apply takes")
    .action(connected(diff));

  program
    .command('log <id>')
    .description("print a job's timeline")
    .option('--prompts', 'also print what the model was sent, its reasoning and its tool calls')
    .action(
      connected<{ prompts?: boolean }>(async ({ call, arg: id, options, print }) => {
        const events = await call('log', { id });
        const prompts = options.prompts ? await call('prompts', { id }) : undefined;
        print(prompts ? { events, prompts } : events, () => timelineView(events, prompts));
      }),
    );
}
