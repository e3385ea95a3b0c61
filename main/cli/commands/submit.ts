import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import type { Params } from '../../../shared/api.ts';
import { Fault, refuse, WITHDRAWN } from '../../../shared/fault.ts';
import { plural, reveal } from '../../../shared/format.ts';
import type { Receipt } from '../../../shared/receipt.ts';
import { type Context, connected } from '../context.ts';
import { withModel } from '../download.ts';
import { follow, printJobs } from '../follow.ts';
import { gather, gatherModels, modelName, positive } from '../options.ts';
import { canAsk, confirm } from '../terminal.ts';
import { decide } from './review.ts';

/** Any other option of `taskCommand` has the name of its key in a task. */
interface TaskOptions {
  task?: string;
  each?: string[];
  check?: string[];
  target?: string[];
  updateTests?: boolean;
}

type Given = { model?: string } & Record<string, unknown>;

/** Options on the command line override the same keys of a task file. */
async function tasksOf({ args: [objective], options }: Context<TaskOptions>): Promise<Given[]> {
  const { task, each, json, repo, check: checks, target: targets, updateTests: update_tests, ...namedAlike } = options;
  const flags = Object.entries({ objective, checks, targets, update_tests, ...namedAlike });
  const given = Object.fromEntries(flags.filter(([, value]) => value !== undefined));
  if (task) {
    const { readTaskFile } = await import('../../config/task-file.ts');
    return (await readTaskFile(task)).map((filed) => ({ ...filed, ...given }));
  }
  if (objective === undefined)
    refuse('bad-usage', 'The task has no objective.', 'Give one in quotes, or a file with --task.');
  return [given];
}

/**
 * Ctrl-C withdraws a submission that is still being snapshotted. The controller answers in order, so jobs that it had
 * stored by then arrive first, and are cancelled.
 */
async function interruptibly({ call }: Context, send: (token: string) => Promise<Receipt[]>): Promise<Receipt[]> {
  const token = randomUUID();
  const withdrawal = Promise.withResolvers<null>();
  let isInterrupted = false;
  const withdraw = (): void => {
    isInterrupted = true;
    call('withdraw', { token }).then(withdrawal.resolve, withdrawal.reject);
  };
  process.once('SIGINT', withdraw);
  const receipts = await Promise.race([send(token), withdrawal.promise]).finally(() => process.off('SIGINT', withdraw));
  if (!receipts) throw Fault.from(WITHDRAWN);
  return isInterrupted ? cancelAll(call, receipts) : receipts;
}

/** The last first, so that no queued job starts in the place of one that was just cancelled. */
async function cancelAll(call: Context['call'], receipts: Receipt[]): Promise<Receipt[]> {
  return (await Promise.all(receipts.toReversed().map(({ id }) => call('cancel', { id })))).reverse();
}

export function submit(
  context: Context,
  tasks: Given[],
  more: Partial<Pick<Params<'submit'>, 'repo' | 'each' | 'title'>> = {},
): Promise<Receipt[]> {
  const { call, by, repo } = context;
  return withModel(context, tasks[0]?.model, () =>
    interruptibly(context, (token) =>
      call('submit', { repo, tasks, by, token, search_path: process.env.PATH, ...more }),
    ),
  );
}

/** Ctrl-C cancels the jobs that this command started; a second one leaves at once. */
export async function runToEnd(context: Context, receipts: Receipt[], isList?: boolean): Promise<Receipt[]> {
  const ids = receipts.map(({ id }) => id);
  const cancel = (): unknown => cancelAll(context.call, receipts).catch(() => {});
  process.once('SIGINT', cancel);
  const [first] = receipts;
  const what =
    first?.batch && ids.length > 1 ? `Batch ${first.batch.id} of ${plural(ids.length, 'job')}` : `Job ${first?.id}`;
  const models = [...new Set(receipts.flatMap(({ model }) => model?.name ?? []))].join(', ');
  console.error(reveal(`${what}${models && ` for ${models}`}`));
  return follow(context, ids, isList).finally(() => process.off('SIGINT', cancel));
}

async function example(context: Context<{ model?: string }>): Promise<void> {
  const { repo, task } = await context.call('example', {});
  console.error(`The example is a small repository with a real bug, in ${repo}. This runs there:\n`);
  console.error(`  understudy run "${task.objective}" --check "${task.checks[0]}"\n`);
  const [receipt] = await runToEnd(
    context,
    await submit(context, [{ ...task, model: context.options.model }], { repo }),
  );
  if (receipt?.review !== 'pending' || context.options.json || !canAsk()) return;
  if (await confirm('\nAccept and apply it?', false)) {
    await decide(context, { id: receipt.id, decision: 'accept', hash: receipt.candidate?.hash, apply: true });
  }
}

function taskCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .argument('[objective]', 'what should be true afterwards, in a line')
    .option('--check <command>', 'a command that proves it; may be repeated', gather)
    .option('--write <glob>', 'where the model may write (default: all that is not protected)', gather)
    .option('--context <glob>', 'more files to show the model', gather)
    .option('--protect <glob>', 'more files that it may not change', gather)
    .option('--target <test>', 'a test that must turn green (default: the failures that the task is about)', gather)
    .option('--update-tests', 'existing tests may change what they expect, and the result still be verified')
    .option('--kind <kind>', 'fix, change, refactor or tests')
    .option('--base <revision>', 'start from a commit instead of the working tree')
    .option('--after <id>', 'build on the candidate of another job', gather)
    .option('--model <name>', 'the profile to use', modelName)
    .option('--ladder <name>', 'a profile that takes over if the one before fails; may be repeated', gatherModels)
    .option('--executor <name>', 'what drives the model: native, openhands or opencode')
    .option('--each <glob>', 'one task for each matching file, whose path replaces {}; may be repeated', gather)
    .option('--task <file>', 'a task, or a list of tasks, as YAML or JSON');
}

export function addSubmitCommands(program: Command): void {
  for (const [name, description, finish] of [
    ['run', 'submit a task, show its progress and print the receipt', runToEnd],
    ['submit', 'queue a task and print the receipt at once', printJobs],
  ] as const) {
    taskCommand(program, name)
      .description(description)
      .action(
        connected<TaskOptions>(async (context) => {
          const { each } = context.options;
          const receipts = await submit(context, await tasksOf(context), { each });
          await finish(context, receipts, each !== undefined || receipts.length > 1);
        }),
      );
  }

  program
    .command('ask <question>')
    .description('ask about named files; nothing is edited or run')
    .option('--context <glob>', 'files to show the model; may be repeated', gather)
    .option('--max-words <count>', 'the longest answer', positive)
    .option('--model <name>', 'the profile to use', modelName)
    .action(
      connected<{ context?: string[]; maxWords?: number; model?: string }>(async (context) => {
        const { context: files, maxWords: max_words, model } = context.options;
        await runToEnd(
          context,
          await submit(context, [{ objective: context.arg, lane: 'advisory', context: files, max_words, model }]),
        );
      }),
    );

  program
    .command('retry <id>')
    .description('submit the same task as a new job, on the tree as it stands')
    .option('--model <name>', 'use another profile', modelName)
    .option(
      '--note <text>',
      'have the model revise the candidate as the note says, or answer it as a follow-up question',
    )
    .option('--wait', 'show its progress until it ends')
    .action(
      connected<{ model?: string; note?: string; wait?: boolean }>(async (context) => {
        const {
          call,
          by,
          arg: id,
          options: { model, note, wait },
        } = context;
        const retry = async (token: string): Promise<Receipt[]> => [
          await call('retry', { id, model, note, by, token, search_path: process.env.PATH }),
        ];
        const receipts = await withModel(context, model, () => interruptibly(context, retry));
        await (wait ? runToEnd : printJobs)(context, receipts);
      }),
    );

  program
    .command('example')
    .description('run the bundled example in a fresh copy')
    .option('--model <name>', 'the profile to use', modelName)
    .action(connected(example));
}
