import { csvOf } from '../../../shared/csv.ts';
import { formatCount, plural } from '../../../shared/format.ts';
import {
  accountOf,
  groupName,
  minuteOf,
  perAcceptedText,
  type Remark,
  savingsText,
  tokensOf,
} from '../../../shared/ledger.ts';
import type { Agreement, Dimension, Ledger, LedgerRow, Spend, Turn } from '../../../shared/usage.ts';
import { paint, table } from '../terminal.ts';

/** A heading and its rows. All columns but the first `labels` hold figures, and line up on the right. */
function figures(rows: string[][], labels = 1): string {
  const widthOf = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => (column < labels ? 0 : widthOf(column)));
  return table(
    rows.map((row, line) => row.map((cell, column) => [line ? 'none' : 'dim', cell.padStart(widths[column] ?? 0)])),
  );
}

function countsOf({ input_tokens, cached_input_tokens, output_tokens, incomplete_requests }: Spend): string[] {
  const atLeast = incomplete_requests > 0 && output_tokens !== null ? '≥' : '';
  return [formatCount(input_tokens), formatCount(cached_input_tokens), atLeast + formatCount(output_tokens)];
}

function groupsView(ledger: Ledger, by: Dimension): string {
  return figures([
    [`By ${by}`, 'Local in', 'cached', 'out', 'Cloud in', 'cached', 'out'],
    ...ledger.by[by].map(({ key, local, cloud }) => [groupName(by, key), ...countsOf(local), ...countsOf(cloud)]),
  ]);
}

export function ledgerView(ledger: Ledger, dimensions: Dimension[]): string {
  const { since, local, cloud, savings, savings_note } = ledger;
  const incomplete = local.incomplete_requests + cloud.incomplete_requests;
  const headline = (name: string, { figure, basis }: Remark): string =>
    `${name}: ${paint('bold', figure)}\n${paint('dim', basis)}`;
  return [
    figures([
      [since ? `Since ${since}` : 'All time', 'Requests', 'Tokens in', 'of them cached', 'Tokens out'],
      ['Local', formatCount(local.requests), ...countsOf(local)],
      ['Cloud', formatCount(cloud.input_tokens === null ? null : cloud.requests), ...countsOf(cloud)],
    ]),
    incomplete > 0 &&
      paint('dim', `${plural(incomplete, 'request')} had incomplete counts, so some sums are lower bounds.`),
    cloud.input_tokens === null &&
      ledger.agreement.folders.length === 0 &&
      'No cloud log has been read. `understudy usage allow` reads those of Codex and Claude Code: counters only.',
    ...(ledger.rows.length > 0 ? dimensions.map((by) => groupsView(ledger, by)) : []),
    headline('Cloud tokens per accepted job', perAcceptedText(ledger.per_accepted_job)),
    headline('Savings', savingsText(savings, savings_note)) +
      (savings ? '' : paint('dim', ' See `understudy usage cloud-only JOB`.')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function turnsView(turns: Turn[]): string {
  if (turns.length === 0) return 'No turns.';
  const boundTo = (turn: Turn): string =>
    turn.purpose ? `${[accountOf(turn), ...turn.jobs].join(' ')}${turn.automatic ? '' : ' (by hand)'}` : '–';
  return figures(
    [
      ['Turn', 'Started', 'Client', 'Project', 'Bound to', 'Tokens'],
      ...turns.map((turn) => [
        turn.id,
        minuteOf(turn.started_at),
        turn.client,
        turn.project ?? '–',
        boundTo(turn),
        formatCount(tokensOf(turn)),
      ]),
    ],
    5,
  );
}

export function agreementView({ folders }: Agreement): string {
  if (folders.length === 0) return 'Understudy reads no folder of logs by itself.';
  return paint(
    'none',
    ['Understudy reads counters and identifiers, never the conversation, from:', ...folders].join('\n  '),
  );
}

const COLUMNS = [
  ...['day', 'side', 'project', 'model', 'outcome', 'account'],
  ...['requests', 'incomplete_requests', 'input_tokens', 'cached_input_tokens', 'output_tokens'],
] as (keyof LedgerRow)[];

export function ledgerCsv({ rows }: Pick<Ledger, 'rows'>): string {
  return csvOf(rows, COLUMNS);
}
