import type { Command } from 'commander';
import { forecastText } from '../../../shared/forecast.ts';
import { reveal } from '../../../shared/format.ts';
import type { Kind } from '../../../shared/task.ts';
import { connected } from '../context.ts';

export function addUsageCommands(program: Command): void {
  program
    .command('forecast')
    .description("a profile's chance of a verified result and its expected time, from this machine's history")
    .option('--model <name>', 'the profile (default: the one that a job would get)')
    .option('--kind <kind>', 'fix, change, refactor or tests (default: all of them)')
    .action(
      connected<{ model?: string; kind?: Kind }>(async ({ call, options: { model, kind }, repo, print }) => {
        const forecast = await call('forecast', { model, kind, repo });
        print(forecast, () => reveal(forecastText(forecast)));
      }),
    );
}
