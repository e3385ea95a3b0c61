import type { Contract } from './contract.ts';
import { formatBytes, formatCommand, formatCount, plural } from './format.ts';
import type { Account, CostPerAccepted, Dimension, Imported, Savings, Spend, Turn } from './usage.ts';

// The ledger's figures and wording, as the dock and the terminal share them.

/** A headline figure, and what it rests on. */
export interface Remark {
  figure: string;
  basis: string;
}

const ACCOUNT_NAMES: Record<Account, string> = {
  operating: 'operating',
  mixed: 'mixed with other work',
  evaluation: 'evaluation',
  setup: 'set-up',
  'cloud-only': 'cloud-only runs',
  unbound: 'not bound to a job',
};

export function groupName(by: Dimension, key: string | null): string {
  return by === 'account' ? ACCOUNT_NAMES[key as Account] : (key ?? 'unknown');
}

export function accountOf({ purpose, mixed }: Pick<Turn, 'purpose' | 'mixed'>): Account {
  return purpose === null ? 'unbound' : mixed ? 'mixed' : purpose;
}

/** Input and output together. */
export function tokensOf({ input_tokens, output_tokens }: Spend): number | null {
  return input_tokens === null && output_tokens === null ? null : (input_tokens ?? 0) + (output_tokens ?? 0);
}

/** In this machine's time zone, as 2027-01-31. */
export function dayOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function minuteOf(at: number): string {
  return `${dayOf(at)} ${new Date(at).toTimeString().slice(0, 5)}`;
}

export function importedText({ logs, changed, bytes, unreadable_lines }: Imported): string {
  const news = changed === 0 ? 'nothing new' : `${formatBytes(bytes)} new in ${formatCount(changed)}`;
  const damage = unreadable_lines ? ` Passed over ${plural(unreadable_lines, 'unreadable line')}.` : '';
  return `${plural(logs, 'log')}, ${news}.${damage}`;
}

export function perAcceptedText(cost: CostPerAccepted): Remark {
  const { jobs, accepted, unproved, repaired, tokens, tokens_with_mixed } = cost;
  const figure =
    tokens === tokens_with_mixed
      ? formatCount(tokens)
      : `${tokens ? `${formatCount(tokens)} to` : 'at most'} ${formatCount(tokens_with_mixed)}`;
  const basis = [
    jobs === 0
      ? 'No cloud turn is bound to a job yet.'
      : `${formatCount(accepted)} of ${plural(jobs, 'job')} accepted unchanged; the cost of all is included.`,
    unproved > 0 && `${formatCount(unproved)} of the accepted unproved.`,
    repaired > 0 && `${formatCount(repaired)} repaired by the reviewer.`,
    tokens !== tokens_with_mixed && 'The upper figure counts mixed turns whole.',
  ];
  return { figure, basis: basis.filter(Boolean).join(' ') };
}

export function savingsText(savings: Savings | null, note: string | null): Remark {
  if (!savings) return { figure: 'not established', basis: note ?? '' };
  const { net_tokens: net, contracts, cloud_only, delegated, undelivered, shared_turns } = savings;
  const incomplete = cloud_only.incomplete_requests + delegated.incomplete_requests;
  const basis = [
    `${plural(contracts, 'contract')} run both ways: ${formatCount(tokensOf(cloud_only))} cloud-only, ${formatCount(tokensOf(delegated))} delegated.`,
    undelivered > 0 && `No credit for ${formatCount(undelivered)} that delegation did not deliver.`,
    shared_turns > 0 && `${plural(shared_turns, 'turn')} with other work counted whole, against delegation.`,
    incomplete > 0 && `${plural(incomplete, 'request')} with incomplete counts.`,
    note,
  ];
  return {
    figure: `${formatCount(net)} tokens${net < 0 ? ': delegating cost more' : ''}`,
    basis: basis.filter(Boolean).join(' '),
  };
}

/** A job's task in words for a cloud agent, so that its run is of the same contract. */
export function cloudOnlyPrompt({ task }: Contract): string {
  const { objective, checks, write, context, files, update_tests } = task;
  const lines = [
    objective,
    context.length > 0 && `Start from: ${context.join(', ')}`,
    write.length > 0 && `Change only: ${write.join(', ')}`,
    checks.length > 0 &&
      `${update_tests ? '' : 'Leave what the existing tests expect as it is. '}This must pass: ${checks.map(formatCommand).join(' && ')}`,
    ...Object.entries(files).map(([path, text]) => `Add ${path} as it is:\n${text}`),
  ];
  return lines.filter(Boolean).join('\n');
}
