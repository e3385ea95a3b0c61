import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import type { Params } from '../../../shared/api.ts';
import type { Qualification, Scorecard, Tuning } from '../../../shared/evaluation.ts';
import { oneLine, plural, reveal } from '../../../shared/format.ts';
import { hasEnded } from '../../../shared/receipt.ts';
import { scorecardMarkdown } from '../../../shared/scorecard-markdown.ts';
import { rateText } from '../../../shared/scorecard-words.ts';
import { type Context, connected } from '../context.ts';
import { table } from '../terminal.ts';
import { gather } from './submit.ts';

interface TrialOptions {
  suite?: string;
  case?: string[];
  repeat?: number;
}

function trialsOf(suite: string | undefined, options: TrialOptions): Omit<Params<'qualify'>, 'model'> {
  return {
    suite: suite && suite !== 'bundled' ? resolve(suite) : undefined,
    cases: options.case,
    repeat: options.repeat,
    search_path: process.env.PATH,
  };
}

/** A line on standard error for each trial as it ends. Ctrl-C stops the campaigns that have begun since. */
async function showingTrials<T>({ call, onPush }: Context, work: () => Promise<T>): Promise<T> {
  const running = async (): Promise<string[]> =>
    (await call('campaigns', {})).flatMap((each) => (each.running ? each.dir : []));
  const others = await running();
  const stop = async (): Promise<void> => {
    console.error('Stopping after this trial. A campaign resumes when it is run again with its folder as --out.');
    for (const dir of await running()) if (!others.includes(dir)) await call('stopCampaign', { dir });
  };
  const leave = onPush((push) => {
    if (push.type !== 'job' || !hasEnded(push.receipt) || !push.receipt.name?.startsWith('trial ')) return;
    const { id, model, objective, reason } = push.receipt;
    console.error(reveal(`${id}  ${model?.name}  ${oneLine(objective, 50)}  ${reason?.code ?? 'delivered'}`));
  });
  process.once('SIGINT', stop);
  return work().finally(() => {
    leave();
    process.off('SIGINT', stop);
  });
}

function printScorecard({ print }: Context, scorecard: Scorecard): void {
  print(scorecard, () => scorecardMarkdown(scorecard).trimEnd());
}

function qualificationText({ model, qualified, delivered, covers, dir }: Qualification): string {
  return reveal(
    `${model} is ${qualified ? `qualified for ${covers.join(', ')}` : 'not qualified'}: it delivered ${rateText(delivered)}.\nThe scorecard is in ${dir}`,
  );
}

function tuningText(model: string, { tried, confirmation, proposal }: Tuning): string {
  const settings = Object.entries(proposal ?? {}).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  const verdict = proposal
    ? `This did better, also on cases that it was not chosen on. To take it, add it to the profile ${reveal(model)} and qualify again:\n\n${settings.join('\n')}`
    : `No other setting did better${confirmation ? ' on cases that it was not chosen on' : ''}.`;
  return [
    ...[tried, confirmation].flatMap((scorecard) => (scorecard ? scorecardMarkdown(scorecard) : [])),
    verdict,
  ].join('\n');
}

function withTrials(command: Command): Command {
  return command
    .option('--case <glob>', 'only these cases; may be repeated', gather)
    .option('--repeat <count>', 'trials of each case (default: 1)', Number);
}

function addCampaignCommands(campaign: Command): void {
  const onFolder = <Options = object>(
    name: string,
    description: string,
    work: (dir: string, context: Context<Options>) => Promise<void>,
  ): Command =>
    campaign
      .command(name)
      .description(description)
      .action(connected<Options>((context) => work(resolve(context.args[0] ?? ''), context)));

  withTrials(campaign.command('run [suite]'))
    .description('run a suite (default: the bundled one) on profiles; with the --out of an earlier run, resume it')
    .option('--model <name...>', 'the profiles to try')
    .option('--out <dir>', 'where the record goes (default: in the home folder)')
    .option('--confirms <dir>', "repeat an earlier campaign's frozen profiles on cases that it has not seen")
    .action(
      connected<TrialOptions & { model?: string[]; out?: string; confirms?: string }>(async (context) => {
        const { call, options, args } = context;
        const [dir, confirms] = [options.out, options.confirms].map((path) => path && resolve(path));
        const scorecard = await showingTrials(context, async () => {
          const started = await call('startCampaign', {
            ...trialsOf(args[0], options),
            models: options.model,
            dir,
            confirms,
          });
          console.error(
            reveal(`${plural(started.planned - started.recorded, 'trial')} to run, recorded in ${started.dir}`),
          );
          return call('awaitCampaign', started);
        });
        printScorecard(context, scorecard);
        process.exitCode = scorecard.recorded === scorecard.planned ? 0 : 1;
      }),
    );
  onFolder('show <dir>', 'print its scorecard as Markdown', async (dir, context) =>
    printScorecard(context, await context.call('scorecard', { dir })),
  );
  onFolder('check <dir>', 'recompute every figure and checksum', async (dir, { call, print }) => {
    const problems = await call('checkCampaign', { dir });
    print(
      { intact: problems.length === 0, problems },
      () => problems.join('\n') || 'Every file matches its checksum, and every figure follows from the trials.',
    );
    process.exitCode = problems.length > 0 ? 1 : 0;
  });
  onFolder<Omit<Params<'judgeTrial'>, 'dir' | 'job'>>(
    'judge <dir> <job>',
    'add your own view of a trial, beside its record',
    async (dir, context) => {
      const { quality, blame, note } = context.options;
      printScorecard(
        context,
        await context.call('judgeTrial', { dir, job: context.args[1] ?? '', quality, blame, note }),
      );
    },
  )
    .option('--quality <score>', 'from 0 to 100', Number)
    .option('--blame <whose>', 'task, admission, infrastructure, model or user')
    .option('--note <text>', 'why');
  campaign
    .command('list')
    .description('list campaigns, the latest first')
    .action(
      connected(async ({ call, print }) => {
        const all = await call('campaigns', {});
        print(
          all,
          () =>
            table(
              all.map(({ dir, models, recorded, planned }) => [
                ['none', `${recorded} of ${planned}`],
                ['bold', models.join(', ')],
                ['dim', dir],
              ]),
            ) || 'No campaigns.',
        );
      }),
    );
  campaign
    .command('import')
    .description("make a suite of a benchmark's checkout, or of a repository's own past commits")
    .addArgument(new Argument('<layout>').choices(['quixbugs', 'polyglot', 'history']))
    .argument('<from>', 'the folder to read')
    .requiredOption('--out <dir>', 'a new folder for the suite')
    .option('--limit <count>', 'the most cases (default: 500, or 30 of history)', Number)
    .action(
      connected<{ out: string; limit?: number }>(
        async ({ call, print, args: [given, from = ''], options: { out, limit } }) => {
          const layout = given as Params<'importSuite'>['layout'];
          const made = await call('importSuite', {
            layout,
            from: resolve(from),
            out: resolve(out),
            limit: limit ?? (layout === 'history' ? 30 : undefined),
          });
          print(made, () =>
            reveal(
              [...made.skipped.map((line) => `Skipped ${line}`), `${plural(made.cases.length, 'case')} in ${out}`].join(
                '\n',
              ),
            ),
          );
        },
      ),
    );
}

export function addEvaluateCommands(program: Command): void {
  addCampaignCommands(program.command('campaign').description('measure profiles on a suite of cases'));

  withTrials(program.command('qualify <name>'))
    .description('run a suite on a profile, and record whether it is good enough')
    .option('--suite <dir>', 'default: the bundled one')
    .option('--tune', 'instead, look for better settings and propose them')
    .option('--minutes <count>', 'the time for tuning (default: 30)', Number)
    .action(
      connected<TrialOptions & { tune?: boolean; minutes?: number }>(async (context) => {
        const {
          call,
          print,
          options,
          args: [model = ''],
        } = context;
        const request = { ...trialsOf(options.suite, options), model };
        if (options.tune) {
          const tuning = await showingTrials(context, () => call('tune', { ...request, minutes: options.minutes }));
          return print(tuning, () => tuningText(model, tuning));
        }
        const outcome = await showingTrials(context, () => call('qualify', request));
        print(outcome, () => qualificationText(outcome));
        process.exitCode = outcome.qualified ? 0 : 1;
      }),
    );

  program
    .command('approve <id>')
    .description('let one job run that was refused because its profile is not qualified')
    .action(connected(async ({ call, args: [id = ''], printReceipt }) => printReceipt(await call('approve', { id }))));
}
