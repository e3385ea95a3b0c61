import type { Reason } from '../../../shared/fault.ts';
import { formatCount, formatDuration, plural, reveal } from '../../../shared/format.ts';
import { hasEnded, hasSucceeded, type ModelRule, type Receipt } from '../../../shared/receipt.ts';
import { oneLine, paint, table } from '../terminal.ts';

const SHORT_HASH = 12;

const RULES: Record<ModelRule, string> = {
  override: 'named by the task',
  selection: 'your selection',
  repository: "the repository's default",
  default: 'your default_model',
  automatic: 'chosen automatically',
};

export function reasonLine({ message, remedy }: Reason): string {
  return reveal(`${message} ${remedy}`);
}

/** The one word that matters most of the four states. */
function headline(receipt: Receipt): ['green' | 'red' | 'yellow' | 'dim', string] {
  const { execution, verification, review, integration, lane } = receipt;
  if (!hasEnded(receipt)) return ['yellow', execution];
  if (integration !== 'none')
    return [({ applied: 'green', conflict: 'red', undone: 'dim' } as const)[integration], integration];
  if (review === 'rejected' || review === 'escalated') return ['dim', review];
  if (hasSucceeded(receipt))
    return [
      'green',
      review !== 'pending' && review !== 'none' ? review : lane === 'advisory' ? 'answered' : 'verified',
    ];
  if (lane === 'handoff') return ['yellow', 'handed back'];
  return [
    'red',
    execution !== 'finished' ? execution : verification === 'inconclusive' ? verification : 'not verified',
  ];
}

function nextCommand(receipt: Receipt): string | null {
  const { id, candidate, review, integration, lane } = receipt;
  if (!hasEnded(receipt)) return `understudy wait ${id}`;
  if (integration === 'applied') return `understudy undo ${id}   (to take it back)`;
  if (review === 'pending')
    return `understudy accept ${id} --hash ${candidate?.hash.slice(0, SHORT_HASH)}${lane === 'advisory' ? '' : ' --apply'}`;
  if (review === 'accepted' || review === 'repaired') return lane === 'advisory' ? null : `understudy apply ${id}`;
  return review === 'none' && lane !== 'handoff' ? `understudy log ${id}` : null;
}

export function receiptView(receipt: Receipt): string {
  const { id, reason, candidate, model, sandbox, usage, started_at, ended_at } = receipt;
  const [colour, word] = headline(receipt);
  const took = started_at && ended_at ? `, ${formatDuration(ended_at - started_at)}` : '';
  const facts: Record<string, string | null> = {
    States: `execution ${receipt.execution}, verification ${receipt.verification}, review ${receipt.review}, integration ${receipt.integration}`,
    Step: receipt.step,
    Cause: reason && `${reason.message} (blame: ${reason.blame})`,
    Remedy: reason?.remedy ?? null,
    Evidence: receipt.evidence,
    Candidate: candidate && `${candidate.hash.slice(0, SHORT_HASH)}  ${oneLine(candidate.files.join(', '), 200)}`,
    Model:
      model &&
      `${model.name} (${RULES[model.rule]}${receipt.qualified === null ? '' : receipt.qualified ? ', qualified' : ', not qualified'})`,
    Usage:
      usage.requests === 0
        ? null
        : `${plural(usage.requests, 'request')}, ${formatCount(usage.input_tokens)} tokens in, ${formatCount(usage.output_tokens)} out${took}`,
    Sandbox:
      sandbox &&
      `${sandbox.engine}: ${[...sandbox.enforced, ...sandbox.monitored.map((limit) => `${limit} (monitored)`)].join(', ')}`,
    Next: nextCommand(receipt),
  };
  const rows = Object.entries(facts).flatMap(([name, text]): Parameters<typeof table>[0] =>
    text
      ? [
          [
            ['dim', `  ${name}`],
            ['none', text],
          ],
        ]
      : [],
  );
  const title = `${paint([colour, 'bold'], word)} ${paint('bold', id)}  ${reveal(oneLine(receipt.objective, 200))}`;
  return [...(receipt.answer ? [reveal(receipt.answer), ''] : []), title, table(rows)].join('\n');
}

export function jobsView(jobs: Receipt[], total: number = jobs.length): string {
  if (total === 0) return 'No jobs. Start one with: understudy run "OBJECTIVE" --check "COMMAND"';
  const age = ({ created_at }: Receipt): string =>
    `${formatDuration(Math.max(10_000, Date.now() - created_at)).replace(/(min|h) .*/, '$1')} ago`;
  const rows = table(
    jobs.map((job) => [['bold', job.id], headline(job), ['dim', age(job)], ['none', oneLine(job.objective, 72)]]),
  );
  return total > jobs.length
    ? `${rows}\n${paint('dim', `and ${formatCount(total - jobs.length)} more; --limit shows them`)}`
    : rows;
}
