import { type Command, Option } from 'commander';
import type { Params } from '../../../shared/api.ts';
import { Fault } from '../../../shared/fault.ts';
import { type Context, connected } from '../context.ts';
import { describeJob, follow } from '../follow.ts';
import { diffView } from '../views/diff.ts';
import { jobsView } from '../views/receipt.ts';
import { timelineView } from '../views/timeline.ts';

const SCREENFUL = 40;

async function show(context: Context): Promise<void> {
  const { value, view } = await describeJob(context, context.args[0] ?? '', false);
  context.print(value, () => view);
}

/** A terminal gets a view for reading; a pipe or a file gets the patch, byte for byte. */
async function diff({ call, args: [id = ''], options, print }: Context): Promise<void> {
  const { hash, files } = await call('diff', { id });
  if (files.length === 0)
    throw new Fault('empty-diff', 'user', `Job ${id} has changed no file.`, `\`understudy show ${id}\` says why.`);
  const patch = Buffer.from(await call('patch', { id }), 'base64');
  if (options.json || process.stdout.isTTY) print({ id, hash, patch: patch.toString(), files }, () => diffView(files));
  else process.stdout.write(patch);
}

export function addInspectCommands(program: Command): void {
  program
    .command('wait <id...>')
    .description('show progress until the jobs end, then print their receipts')
    .action(connected(async (context) => void (await follow(context, context.args))));

  program.command('show <id>').description("print a job's receipt").action(connected(show));

  program
    .command('jobs')
    .description('list jobs, those that need you first')
    .addOption(new Option('--filter <state>', 'only these').choices(['review', 'active', 'done', 'failed']))
    .option('--search <text>', 'only those whose objective, repository or model holds this')
    .option('--limit <count>', `at most this many (default: ${SCREENFUL} on a terminal, else all)`, Number)
    .action(
      connected<Params<'jobs'>>(async ({ call, print, options: { filter, search, limit, json } }) => {
        const { jobs, total } = await call('jobs', {
          filter,
          search,
          limit: limit ?? (process.stdout.isTTY && !json ? SCREENFUL : undefined),
        });
        print(jobs, () => jobsView(jobs, total));
      }),
    );

  program
    .command('diff <id>')
    .description("print a job's candidate; piped, a patch that git apply takes")
    .action(connected(diff));

  program
    .command('log <id>')
    .description("print a job's timeline")
    .action(
      connected(async ({ call, args: [id = ''], print }) => {
        const events = await call('log', { id });
        print(events, () => timelineView(events));
      }),
    );
}
