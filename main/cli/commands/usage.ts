import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { refuse } from '../../../shared/fault.ts';
import { forecastText } from '../../../shared/forecast.ts';
import { reveal } from '../../../shared/format.ts';
import { cloudOnlyPrompt, importedText } from '../../../shared/ledger.ts';
import type { Kind } from '../../../shared/task.ts';
import type { Dimension, Imported, Purpose, Turn } from '../../../shared/usage.ts';
import { usualFolders } from '../../usage/agreement.ts';
import { type Context, connected } from '../context.ts';
import { modelName, positive } from '../options.ts';
import { agreementView, ledgerCsv, ledgerView, turnsView } from '../views/usage.ts';

const DIMENSIONS: Dimension[] = ['day', 'project', 'model', 'outcome', 'account'];

/** With no path, catches up with the folders that the user has agreed to. */
async function importLogs({ call }: Pick<Context, 'call'>, path?: string): Promise<Imported> {
  const imported = await call('importLogs', { path });
  for (const skipped of imported.skipped) console.error(reveal(`Skipped ${skipped.path}: ${skipped.why}`));
  return imported;
}

/** A command that works on turns, the newest of which may not have been read yet. */
function withTurns<Options>(work: (context: Context<Options>) => Promise<Turn[]>): (this: Command) => Promise<void> {
  return connected<Options>(async (context) => {
    await importLogs(context);
    const turns = await work(context);
    context.print(turns, () => turnsView(turns));
  });
}

async function printLedger(context: Context<{ days?: number; by?: Dimension[]; csv?: boolean }>): Promise<void> {
  const { days, by = ['account', 'outcome'], csv } = context.options;
  await importLogs(context);
  const ledger = await context.call('usage', { days });
  context.print(ledger, () => (csv ? ledgerCsv(ledger) : ledgerView(ledger, by)));
}

async function recordCloudOnly(context: Context): Promise<void> {
  const { call, print, arg: id, args } = context;
  const turns = args.slice(1);
  if (turns.length === 0) {
    const { contract } = await call('job', { id });
    const prompt = cloudOnlyPrompt(contract);
    const steps = `In a copy of the repository as job ${id} found it, give your cloud agent this task and do not let it delegate. Then find its turns with \`understudy usage turns --unbound\`, and run \`understudy usage cloud-only ${id} TURN…\`.`;
    return print({ prompt }, () => reveal(`${steps}\n\n${prompt}`));
  }
  await importLogs(context);
  await call('bindTurns', { turns, purpose: 'cloud-only', jobs: [id] });
  const ledger = await call('usage', {});
  print(ledger, () => ledgerView(ledger, []));
}

function addLogCommands(usage: Command): void {
  usage
    .command('import <path>')
    .description('read one Codex or Claude Code log, or a folder of them')
    .action(
      connected(async (context) => {
        const imported = await importLogs(context, resolve(context.arg));
        context.print(imported, () => importedText(imported));
        process.exitCode = imported.skipped.length > 0 ? 1 : 0;
      }),
    );
  usage
    .command('allow [folder...]')
    .description('agree that folders of logs are read from now on (default: those of Codex and Claude Code)')
    .action(
      connected(async (context) => {
        const absent = context.args.find((folder) => !existsSync(folder));
        if (absent) refuse('no-logs', `${absent} does not exist.`, 'Name a folder of logs.');
        const folders = context.args.length > 0 ? context.args.map((folder) => resolve(folder)) : usualFolders();
        const agreement = await context.call('allowLogs', { folders });
        const imported = await importLogs(context);
        context.print({ ...agreement, imported }, () => `${agreementView(agreement)}\n${importedText(imported)}`);
      }),
    );
  usage
    .command('revoke')
    .description('withdraw that agreement')
    .option('--forget', 'also delete all that was read and bound')
    .action(
      connected<{ forget?: boolean }>(async ({ call, options: { forget }, print }) => {
        const agreement = await call('revokeLogs', { forget });
        print(agreement, () => `${agreementView(agreement)} What it had read is ${forget ? 'deleted' : 'kept'}.`);
      }),
    );
}

function addTurnCommands(usage: Command): void {
  usage
    .command('turns')
    .description('list cloud turns and what they are bound to, the newest first')
    .option('--job <id>', "only this job's")
    .option('--unbound', 'only those bound to nothing')
    .option('--limit <n>', 'at most this many', positive, 50)
    .action(
      withTurns<{ job?: string; unbound?: boolean; limit: number }>(({ call, options: { job, unbound, limit } }) =>
        call('turns', { job, unbound, limit }),
      ),
    );
  usage
    .command('bind <turn...>')
    .description('bind turns, or whole threads, by hand')
    .option('--job <id...>', 'the jobs that they served')
    .addOption(
      new Option('--as <purpose>', 'what they were for')
        .choices(['operating', 'evaluation', 'setup'])
        .default('operating'),
    )
    .option('--mixed', 'they also did other work')
    .action(
      withTurns<{ job?: string[]; as: Purpose; mixed?: boolean }>(({ call, args, options }) =>
        call('bindTurns', { turns: args, jobs: options.job, purpose: options.as, mixed: options.mixed }),
      ),
    );
  usage
    .command('unbind <turn...>')
    .description('undo a binding made by hand')
    .action(withTurns(({ call, args }) => call('unbindTurns', { turns: args })));
  usage
    .command('cloud-only <job> [turn...]')
    .description("record turns as a cloud-only run of a job's contract; with none, print the task for such a run")
    .action(connected(recordCloudOnly));
}

export function addUsageCommands(program: Command): void {
  const usage = program
    .command('usage')
    .description('the ledger of local and cloud tokens')
    .option('--days <n>', 'only today and the days before it', positive)
    .addOption(new Option('--by <what...>', 'the tables to show').choices(DIMENSIONS))
    .option('--csv', 'print every row, for a spreadsheet')
    .action(connected(printLedger));
  addLogCommands(usage);
  addTurnCommands(usage);

  program
    .command('forecast')
    .description("a profile's chance of a verified result and its expected time, from this machine's history")
    .option('--model <name>', 'the profile (default: the one that a job would get)', modelName)
    .option('--kind <kind>', 'fix, change, refactor or tests (default: all of them)')
    .action(
      connected<{ model?: string; kind?: Kind }>(async ({ call, options: { model, kind }, repo, print }) => {
        const forecast = await call('forecast', { model, kind, repo });
        print(forecast, () => reveal(forecastText(forecast)));
      }),
    );
}
