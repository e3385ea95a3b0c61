import type { Command } from 'commander';
import type { Status, Totals } from '../../../shared/api.ts';
import { isBatchId } from '../../../shared/batches.ts';
import { formatCount, formatDuration, oneLine, plural } from '../../../shared/format.ts';
import { unprovedPart } from '../../../shared/standing.ts';
import { connect } from '../../api/client.ts';
import { openHome } from '../../platform/home.ts';
import { connected } from '../context.ts';
import { facts, printJson } from '../terminal.ts';
import { batchView } from '../views/batch.ts';

function totalsText({ requests, input_tokens, output_tokens, inference_ms, unknown_requests }: Totals): string {
  const lacking = unknown_requests > 0 ? ` (${formatCount(unknown_requests)} not counted)` : '';
  return `${plural(requests, 'request')}${lacking}, ${formatCount(input_tokens)} tokens in, ${formatCount(output_tokens)} out, ${formatDuration(inference_ms)}`;
}

function statusView(status: Status): string {
  return facts([
    ['Controller', `${status.host === 'dock' ? 'in the dock' : 'headless'}, process ${status.pid}`],
    [
      'Queue',
      `${status.paused ? 'paused, ' : ''}${status.queued} queued, ${status.awaiting_review} awaiting review${unprovedPart(status)}`,
    ],
    ...status.running.map(({ id, objective, step }) => ['Running', `${id}  ${oneLine(objective)}: ${step}`] as const),
    ['Today', totalsText(status.today)],
    ['In all', totalsText(status.total)],
  ]);
}

/** The one command that starts no controller. */
async function stop(this: Command): Promise<void> {
  const connection = await connect(openHome());
  try {
    await connection?.call('stop', {});
    await connection?.closed;
  } finally {
    await connection?.close();
  }
  if (this.optsWithGlobals().json) printJson({ stopped: connection !== null });
  else console.log(connection ? 'The controller has stopped.' : 'No controller was running.');
}

export function addControlCommands(program: Command): void {
  program
    .command('cancel <id>')
    .description('stop a queued or running job, or all those of a batch')
    .action(
      connected(async ({ call, arg: id, print, printReceipt }) => {
        if (!isBatchId(id)) return printReceipt(await call('cancel', { id }));
        const batch = await call('cancelBatch', { id });
        print(batch, () => batchView(batch));
      }),
    );

  program
    .command('delete <id...>')
    .description('erase ended jobs or batches, with their records and the copies of their files')
    .option('--anyway', 'also one that is applied; its change stays, and can never be undone')
    .action(
      connected<{ anyway?: boolean }>(async ({ call, print, args, by, options: { anyway } }) => {
        const named = args.map(async (id) => (isBatchId(id) ? (await call('batch', { id })).jobs : [{ id }]));
        const ids = (await Promise.all(named)).flat().map(({ id }) => id);
        const result = await call('delete', { ids, by, anyway });
        print(result, () => `Deleted ${result.deleted.join(', ')}.`);
      }),
    );

  for (const [name, description, paused] of [
    ['pause', 'start no more jobs; a running one finishes', true],
    ['resume', 'start jobs again', false],
    ['status', 'show the controller, the queue and the counters', null],
  ] as const) {
    program
      .command(name)
      .description(description)
      .action(
        connected(async ({ call, print }) => {
          const status = await (paused === null ? call('status', {}) : call('pause', { paused }));
          print(status, () => statusView(status));
        }),
      );
  }

  program.command('stop').description('end a headless controller; queued jobs wait for the next').action(stop);
}
