import type { Command } from 'commander';
import { refuse } from '../../../shared/fault.ts';
import { formatCommand, plural, reveal } from '../../../shared/format.ts';
import { type Context, connected } from '../context.ts';
import { printJobs } from '../follow.ts';
import { showingProgress } from '../live.ts';
import { modelName } from '../options.ts';
import { choresView } from '../views/batch.ts';
import { runToEnd, submit } from './submit.ts';

const KINDS = ['test', 'lint', 'types'];

async function chores(context: Context<{ queue?: boolean; run?: boolean; model?: string }>): Promise<void> {
  const { call, args: words, options, print } = context;
  const look = () => call('chores', { repo: context.repo, search_path: process.env.PATH });
  const found = await showingProgress(context, [], look);
  const chosen = found.chores.filter(
    ({ id, kind }) =>
      words.length === 0 || words.some((word) => (KINDS.includes(word) ? kind === word : id.includes(word))),
  );
  if (chosen.length === 0 && found.chores.length > 0)
    refuse('unknown-chore', `No chore matches ${formatCommand(words)}.`, '`understudy chores` lists them.');
  const offer = { ...found, chores: chosen };
  if (!options.queue && !options.run) {
    const command = formatCommand(['understudy', 'chores', ...words, '--queue']);
    const next =
      chosen.length > 0 ? `\n\nNothing has started. \`${command}\` queues ${plural(chosen.length, 'job')}.` : '';
    return print(offer, () => choresView(offer) + next);
  }
  if (chosen.length === 0) return print([], () => choresView(offer));
  for (const note of found.notes) console.error(reveal(note));
  const tasks = chosen.map(({ task }) => ({ ...task, model: options.model }));
  const receipts = await submit(context, tasks, { repo: found.repo, title: found.title });
  await (options.run ? runToEnd : printJobs)(context, receipts, true);
}

export function addChoreCommands(program: Command): void {
  program
    .command('chores')
    .description('list the failing tests and the lint or type errors, as tasks that a check can prove')
    .argument('[word...]', 'only these: test, lint, types, or part of the name of a linter, test or file')
    .option('--queue', 'queue them as one batch')
    .option('--run', 'queue them, and show their progress until they end')
    .option('--model <name>', 'the profile to use', modelName)
    .action(connected(chores));
}
