import type { Command } from 'commander';
import type { Params } from '../../../shared/api.ts';
import { Fault, reasonOf, refuse } from '../../../shared/fault.ts';
import { reveal } from '../../../shared/format.ts';
import { isUnproved, type Receipt } from '../../../shared/receipt.ts';
import { QUESTIONS } from '../../../shared/standing.ts';
import { type Context, connected } from '../context.ts';
import { showingProgress } from '../live.ts';
import { canAsk, confirm } from '../terminal.ts';
import { diffView } from '../views/diff.ts';
import { changedExpectationLines, findingLines } from '../views/evidence.ts';

type Decision = Params<'review'>['decisions'][number];

/** A refusal that still has a receipt to show: the states say how far the job got. */
export class Unfinished extends Fault {
  readonly receipt: Receipt;

  constructor({ code, blame, message, remedy }: Fault['reason'], receipt: Receipt) {
    super(code, blame, message, remedy);
    this.receipt = receipt;
  }
}

interface Writing {
  apply?: boolean;
  anyway?: boolean;
}

const ANYWAY = 'write even on another branch, from another worktree, or in the middle of a git operation';

/** Prints what `work` leaves. A person is asked about a refusal that `method` can be told to overrule. */
async function change(
  context: Context,
  id: string,
  method: 'apply' | 'undo',
  work: () => Promise<Receipt>,
): Promise<void> {
  const { call, by, repo: from } = context;
  try {
    context.printReceipt(await showingProgress(context, [id], work));
  } catch (error) {
    const reason = reasonOf(error);
    const question = QUESTIONS[reason.code];
    if (by.via === 'terminal' && question && (await confirm(`${reason.message} ${question}`, false)))
      return change(context, id, method, () => call(method, { id, by, from, anyway: true }));
    throw new Unfinished(reason, (await call('job', { id })).receipt);
  }
}

export function decide(context: Context, decision: Decision): Promise<void> {
  return change(context, decision.id, 'apply', async () => {
    const [result] = await context.call('review', { decisions: [decision], by: context.by, from: context.repo });
    if (result?.error) throw Fault.from(result.error);
    return result?.receipt as Receipt;
  });
}

/** Shows a person the candidate, and returns the hash of what they saw and agreed to. */
async function confirmedHash({ call }: Context, id: string, apply: boolean): Promise<string | undefined> {
  const [{ receipt, evidence }, { hash, files }] = await Promise.all([call('job', { id }), call('diff', { id })]);
  if (!hash) return undefined;
  const result = receipt.answer ? reveal(receipt.answer) : diffView(files);
  const lines = [...changedExpectationLines(evidence), result, '', reveal(receipt.evidence ?? '')];
  console.error([...lines, ...findingLines(evidence)].join('\n'));
  const question = `${isUnproved(receipt) ? 'It is unproved. ' : ''}${apply ? 'Accept and apply this?' : 'Accept this?'}`;
  if (await confirm(question, false)) return hash;
  refuse('declined', 'Nothing was accepted.', `\`understudy reject ${id}\` turns it down.`);
}

async function readPatch(file: string): Promise<string> {
  const { readSource } = await import('../../config/validate.ts');
  const { text } = await import('node:stream/consumers');
  const patch = file === '-' ? await text(process.stdin) : (await readSource(file, 'bad-patch'))?.text;
  if (patch) return patch;
  refuse('bad-patch', `${file} is missing or empty.`, 'Name a file that holds a unified diff.');
}

export function addReviewCommands(program: Command): void {
  program
    .command('accept <id>')
    .description('accept a candidate that is verified, or unproved and read')
    .option('--hash <hash>', "the candidate's hash, or its first characters; a terminal asks instead")
    .option('--apply', 'also write it into your files')
    .option('--anyway', ANYWAY)
    .action(
      connected<Writing & { hash?: string }>(async (context) => {
        const {
          arg: id,
          options: { apply = false, anyway },
        } = context;
        const hash = context.options.hash ?? (canAsk() ? await confirmedHash(context, id, apply) : undefined);
        await decide(context, { id, decision: 'accept', hash, apply, anyway });
      }),
    );

  for (const [decision, description] of [
    ['reject', 'turn a candidate down'],
    ['escalate', 'take the task back, to do it another way'],
    ['reopen', 'take a rejection or an escalation back; for a person at a terminal'],
  ] as const) {
    program
      .command(`${decision} <id>`)
      .description(description)
      .option('--reason <text>', 'why, for the record')
      .action(
        connected<{ reason?: string }>((context) =>
          decide(context, { id: context.arg, decision, reason: context.options.reason }),
        ),
      );
  }

  program
    .command('repair <id>')
    .description('accept your own version of a candidate, once it passes the checks')
    .requiredOption('--patch <file>', 'a diff against the candidate, or one that replaces it; - for standard input')
    .option('--hash <hash>', 'the hash of the candidate that you repaired')
    .option('--apply', 'also write it into your files')
    .option('--anyway', ANYWAY)
    .action(
      connected<Writing & { patch: string; hash?: string }>(async (context) => {
        const {
          arg: id,
          options: { patch, hash, apply, anyway },
        } = context;
        await decide(context, { id, decision: 'repair', patch: await readPatch(patch), hash, apply, anyway });
      }),
    );

  for (const [method, description] of [
    ['apply', 'write an accepted candidate into your files'],
    ['undo', 'take an applied candidate back out'],
  ] as const) {
    program
      .command(`${method} <id>`)
      .description(description)
      .option('--anyway', method === 'undo' ? `${ANYWAY}; record a change that is not there as undone` : ANYWAY)
      .action(
        connected<Writing>((context) => {
          const { call, by, arg: id, repo: from, options } = context;
          return change(context, id, method, () => call(method, { id, by, from, anyway: options.anyway }));
        }),
      );
  }
}
