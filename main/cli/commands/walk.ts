// `understudy review`: what awaits a decision, one job after another.
import { sep } from 'node:path';
import type { Command } from 'commander';
import type { Params } from '../../../shared/api.ts';
import { isBatchId, isPlain, landingOrder } from '../../../shared/batches.ts';
import { reasonOf, refuse } from '../../../shared/fault.ts';
import { oneLine, plural } from '../../../shared/format.ts';
import { hasEnded, type Receipt } from '../../../shared/receipt.ts';
import { gitUser } from '../../deliver/git-user.ts';
import { type Context, connected } from '../context.ts';
import { exitStatusOf } from '../exit-status.ts';
import { describeJob } from '../follow.ts';
import { showingProgress } from '../live.ts';
import { ask, confirm, paint } from '../terminal.ts';
import { boundId, jobLines, nextForBatch } from '../views/batch.ts';
import { headline, reasonLine } from '../views/receipt.ts';
import { decide } from './review.ts';

interface Options {
  accept?: string[];
  apply?: boolean;
  commit?: boolean;
  anyway?: boolean;
}

const KEYS = {
  a: 'accept',
  p: 'apply',
  c: 'commit',
  r: 'reject',
  b: 'send back',
  s: 'skip',
  v: 'all verified',
  q: 'quit',
} as const;
type Choice = (typeof KEYS)[keyof typeof KEYS];

/** The jobs and batches that the command names; else those of `--repo`; else all. They come as they are known to merge. */
async function jobsInView({ call, args, options, repo }: Context): Promise<Receipt[]> {
  const named = args.map(async (id) =>
    isBatchId(id) ? (await call('batch', { id })).jobs : (await call('job', { id })).receipt,
  );
  if (args.length > 0) return (await Promise.all(named)).flat().sort(landingOrder);
  const lists = await Promise.all((['review', 'active'] as const).map((filter) => call('jobs', { filter })));
  const jobs = lists.flatMap((list) => list.jobs).sort(landingOrder);
  if (options.repo === undefined) return jobs;
  const { root } = await call('inspectRepo', { dir: repo });
  return jobs.filter((job) => `${root}${sep}`.startsWith(`${job.repo}${sep}`));
}

const isPending = ({ review }: Receipt): boolean => review === 'pending';

/** Each stands or falls alone. */
async function acceptAll(context: Context<Options>, bound: string[]): Promise<void> {
  const { call, by, repo: from } = context;
  const { apply, commit, anyway } = context.options;
  const decisions = bound.map((word): Params<'review'>['decisions'][number] => {
    const [, id, hash] = /^([^:]+):(\w+)$/.exec(word) ?? [];
    if (!id)
      refuse(
        'hash-required',
        `"${word}" is not a job with its hash.`,
        'Write ID:HASH, as `understudy review` lists them.',
      );
    return { id, hash, decision: 'accept', apply, commit, anyway };
  });
  const results = await showingProgress(context, [], () => call('review', { decisions, by, from, git_env: gitUser() }));
  for (const { id, error } of results) {
    if (!error) continue;
    console.error(`${paint('bold', id)}  ${reasonLine(error)}`);
    process.exitCode = Math.max(Number(process.exitCode ?? 0), exitStatusOf(error));
  }
  const values = results.map(({ id, receipt, error }) => ({ id, ...receipt, ...(error && { error }) }));
  context.print(values, () => jobLines(results.flatMap(({ receipt }) => receipt ?? [])));
}

/** Those that are verified with nothing to read first. The person sees each with its hash, and is asked once. */
async function acceptVerified(context: Context<Options>, jobs: Receipt[]): Promise<void> {
  const details = await Promise.all(jobs.map(({ id }) => context.call('job', { id })));
  const plain = details.flatMap(({ receipt, evidence }) => (isPlain(receipt, evidence) ? receipt : []));
  if (plain.length === 0) return console.log('Each that is left is unproved, or has a flag to read.');
  console.log(jobLines(plain));
  if (await confirm(`Accept ${plural(plain.length, 'job')} without reading the diffs?`, false))
    await acceptAll(context, plain.map(boundId));
}

async function choose({ lane }: Receipt, hasMore: boolean): Promise<Choice> {
  const offered = Object.entries(KEYS).filter(([key]) =>
    key === 'v' ? hasMore : lane !== 'advisory' || !'pc'.includes(key),
  );
  for (;;) {
    const answer = await ask(`${offered.map(([key, word]) => `[${key}] ${word}`).join('  ')} >`);
    if (answer === null) return 'quit';
    const [, choice] = offered.find((names) => names.includes(answer.toLowerCase())) ?? [];
    if (choice) return choice;
  }
}

/** Says whether the person is done with the job. */
async function act(context: Context<Options>, { id, candidate }: Receipt, choice: Choice): Promise<boolean> {
  const { call, by } = context;
  const printReceipt = (job: Receipt): void => console.log(`${paint(...headline(job))} ${paint('bold', job.id)}`);
  if (choice === 'send back') {
    const note = await ask('What should change?');
    if (note) console.log(`Sent back as ${(await call('retry', { id, note, by, search_path: process.env.PATH })).id}.`);
    return Boolean(note);
  }
  if (choice === 'reject') {
    const reason = await ask('Why? (may be empty)');
    if (reason !== null)
      await decide({ ...context, printReceipt }, { id, decision: 'reject', reason: reason || undefined });
    return reason !== null;
  }
  const writing = { apply: choice === 'apply', commit: choice === 'commit' };
  await decide({ ...context, printReceipt }, { id, decision: 'accept', hash: candidate?.hash, ...writing });
  return true;
}

async function walk(context: Context<Options>): Promise<void> {
  // A job that comes back with another candidate is shown again.
  const passed = new Set<string>();
  const batches = new Set<string>();
  let shown: string | undefined;
  for (;;) {
    const left = (await jobsInView(context)).filter(
      (job) => isPending(job) && !job.sent_back && !passed.has(boundId(job)),
    );
    if (!left[0]) break;
    const { value: job, view } = await describeJob(context, left[0].id, true);
    if (!isPending(job)) continue;
    if (shown !== boundId(job))
      console.log(`\n${paint('bold', `── ${left.length} to review: ${oneLine(job.objective, 200)}`)}\n\n${view}\n`);
    shown = boundId(job);
    if (job.batch) batches.add(job.batch.id);
    const choice = await choose(job, left.length > 1);
    if (choice === 'quit') break;
    try {
      if (choice === 'all verified') await acceptVerified(context, left);
      else if (choice === 'skip' || (await act(context, job, choice))) passed.add(shown);
    } catch (error) {
      console.error(reasonLine(reasonOf(error)));
      process.exitCode = exitStatusOf(reasonOf(error));
    }
  }
  console.log(`\n${outlook(await jobsInView(context))}`);
  for (const id of batches) {
    const next = nextForBatch(await context.call('batch', { id }));
    if (next) console.log(`${paint('dim', 'Next')}  ${next}`);
  }
}

function outlook(jobs: Receipt[]): string {
  const [pending, open] = [jobs.filter(isPending).length, jobs.filter((job) => !hasEnded(job)).length];
  const waiting = pending === 0 ? 'Nothing awaits a decision' : `${plural(pending, 'job')} to decide on`;
  return `${waiting}${open > 0 ? `; ${plural(open, 'job')} under way` : ''}.`;
}

/** With nobody to ask, nothing is decided. */
async function list(context: Context): Promise<void> {
  const jobs = await jobsInView(context);
  const pending = jobs.filter(isPending);
  const how = 'Read each with `understudy show ID` and `understudy diff ID`, then: understudy review --accept ID:HASH…';
  context.print(pending, () => (pending.length > 0 ? `${jobLines(pending)}\n${outlook(jobs)} ${how}` : outlook(jobs)));
}

export function addWalkCommand(program: Command): void {
  program
    .command('review')
    .description('walk through what awaits a decision; with no terminal, list it')
    .argument('[id...]', 'only these jobs or batches')
    .option('--accept <id:hash...>', 'accept these at once, each by the hash that you were shown')
    .option('--apply', 'with --accept: also write them into your files')
    .option('--commit', 'with --accept: also apply them, and commit each alone')
    .option('--anyway', 'with --accept: write even on another branch, or from another worktree')
    .action(
      connected<Options>(async (context) => {
        const { accept, apply, commit, anyway, json } = context.options;
        if (accept && context.args.length > 0)
          refuse('bad-usage', '--accept names its own jobs.', `Leave out ${context.args.join(' ')}.`);
        if (accept) return acceptAll(context, accept);
        if (apply || commit || anyway)
          refuse('bad-usage', '--apply, --commit and --anyway go with --accept.', 'Name the jobs: --accept ID:HASH…');
        return context.by.via === 'terminal' && !json ? walk(context) : list(context);
      }),
    );
}
