import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import type { Params } from '../../../shared/api.ts';
import type { Judgement, Scorecard } from '../../../shared/evaluation.ts';
import { plural, reveal } from '../../../shared/format.ts';
import { scorecardMarkdown } from '../../../shared/scorecard-markdown.ts';
import { type Context, connected } from '../context.ts';
import { gatherModels, positive } from '../options.ts';
import { type Cell, table } from '../terminal.ts';
import { showingTrials, type TrialOptions, trialsOf, withTrials } from '../trials.ts';

interface RunOptions extends TrialOptions {
  model?: string[];
  out?: string;
  confirms?: string;
}

function printScorecard({ print }: Context, scorecard: Scorecard): void {
  print(scorecard, () => scorecardMarkdown(scorecard).trimEnd());
}

async function run(context: Context<RunOptions>): Promise<void> {
  const { call, options, args } = context;
  const [dir, confirms] = [options.out, options.confirms].map((path) => path && resolve(path));
  const scorecard = await showingTrials(context, async () => {
    const started = await call('startCampaign', {
      ...trialsOf(args[0], options),
      models: options.model,
      dir,
      confirms,
    });
    console.error(reveal(`${plural(started.planned - started.recorded, 'trial')} to run, recorded in ${started.dir}`));
    return call('awaitCampaign', started);
  });
  printScorecard(context, scorecard);
  process.exitCode = scorecard.recorded === scorecard.planned ? 0 : 1;
}

async function show(context: Context): Promise<void> {
  printScorecard(context, await context.call('scorecard', { dir: resolve(context.arg) }));
}

async function check({ call, arg, print }: Context): Promise<void> {
  const problems = await call('checkCampaign', { dir: resolve(arg) });
  const intact = problems.length === 0;
  print({ intact, problems }, () =>
    intact ? 'Every file matches its checksum, and every figure follows from the trials.' : problems.join('\n'),
  );
  process.exitCode = intact ? 0 : 1;
}

async function judge(context: Context<Judgement>): Promise<void> {
  const [dir = '', job = ''] = context.args;
  const { quality, blame, note } = context.options;
  printScorecard(context, await context.call('judgeTrial', { dir: resolve(dir), job, quality, blame, note }));
}

async function list({ call, print }: Context): Promise<void> {
  const all = await call('campaigns', {});
  const rows = all.map(({ dir, models, recorded, planned }): Cell[] => [
    ['none', `${recorded} of ${planned}`],
    ['bold', models.join(', ')],
    ['dim', dir],
  ]);
  print(all, () => table(rows) || 'No campaigns.');
}

async function importSuite({ call, print, args, options }: Context<{ out: string; limit?: number }>): Promise<void> {
  const [layout, from] = args as [Params<'importSuite'>['layout'], string];
  const { out, limit = layout === 'history' ? 30 : undefined } = options;
  const made = await call('importSuite', { layout, from: resolve(from), out: resolve(out), limit });
  const lines = [...made.skipped.map((line) => `Skipped ${line}`), `${plural(made.cases.length, 'case')} in ${out}`];
  print(made, () => reveal(lines.join('\n')));
}

export function addCampaignCommands(program: Command): void {
  const campaign = program.command('campaign').description('measure profiles on a suite of cases');
  withTrials(campaign.command('run [suite]'))
    .description('run a suite (default: the bundled one) on profiles; with the --out of an earlier run, resume it')
    .option('--model <name...>', 'the profiles to try', gatherModels)
    .option('--out <dir>', 'where the record goes (default: in the home folder)')
    .option('--confirms <dir>', "repeat an earlier campaign's frozen profiles on cases that it has not seen")
    .action(connected(run));
  campaign.command('show <dir>').description('print its scorecard as Markdown').action(connected(show));
  campaign.command('check <dir>').description('recompute every figure and checksum').action(connected(check));
  campaign
    .command('judge <dir> <job>')
    .description('add your own view of a trial, beside its record')
    .option('--quality <score>', 'from 0 to 100', Number)
    .option('--blame <whose>', 'task, admission, infrastructure, model or user')
    .option('--note <text>', 'why')
    .action(connected(judge));
  campaign.command('list').description('list campaigns, the latest first').action(connected(list));
  campaign
    .command('import')
    .description("make a suite of a benchmark's checkout, or of a repository's own past commits")
    .addArgument(new Argument('<layout>').choices(['quixbugs', 'polyglot', 'history']))
    .argument('<from>', 'the folder to read')
    .requiredOption('--out <dir>', 'a new folder for the suite')
    .option('--limit <count>', 'the most cases (default: 500, or 30 of history)', positive)
    .action(connected(importSuite));
}
