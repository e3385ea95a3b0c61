// A scorecard in words, for the dock and for Markdown alike. Stored campaigns are checked against these very words.
import type { Card, Comparison, Measure, Middle, Rate } from './evaluation.ts';
import { formatBytes, formatCount, formatDuration, percent, plural } from './format.ts';

const speed = (value: number | null): string => (value === null ? formatCount(null) : value.toFixed(1));

const MEASURE_WORDS: Record<Measure, [string, (value: number | null) => string]> = {
  duration_ms: ['Duration', formatDuration],
  first_action_ms: ['First action', formatDuration],
  first_edit_ms: ['First edit', formatDuration],
  requests: ['Requests', formatCount],
  input_tokens: ['Tokens in', formatCount],
  output_tokens: ['Tokens out', formatCount],
  prompt_tokens_per_second: ['Prompt tokens a second', speed],
  decode_tokens_per_second: ['Decoded tokens a second', speed],
  peak_model_bytes: ['Peak memory, model', formatBytes],
  peak_host_bytes: ['Peak memory, host', formatBytes],
};

export function rateText({ passes, eligible, rate, interval }: Rate): string {
  if (rate === null || !interval) return 'no eligible trial';
  return `${passes} of ${eligible}, ${percent(rate)} (${interval.map(percent).join(' to ')})`;
}

/** Label and value, in reading order. A median is followed by the number of trials that had the figure. */
export function cardRows(card: Card): [string, string][] {
  const middle = ({ median, count }: Middle, format = formatCount): string => `${format(median)} (${count})`;
  const leftOut = Object.entries(card.left_out).map(([blame, count]) => `${count} ${blame}`);
  const rows: [string, string | null][] = [
    ['Delivered', rateText(card.delivered)],
    ['Functional', rateText(card.functional)],
    ['Unproved', card.unproved ? `${card.unproved} of ${card.delivered.eligible}, counted as neither` : null],
    ['Left out', leftOut.join(', ') || 'none'],
    ['With blame corrected', card.corrected && rateText(card.corrected)],
    ['Score', middle(card.score)],
    ["Reviewers' quality", card.reviewer_quality.count > 0 ? middle(card.reviewer_quality) : null],
    ...Object.entries(MEASURE_WORDS).map(([measure, [label, format]]): [string, string] => [
      label,
      middle(card.medians[measure as Measure], format),
    ]),
  ];
  return rows.filter((row): row is [string, string] => row[1] !== null);
}

export function comparisonText({ a, b, cases, a_better, b_better, p }: Comparison): string {
  const verdict = p < 0.05 ? `${a_better > b_better ? a : b} is better` : 'no difference is established';
  return `On ${plural(cases, 'shared case')}, ${a} did better on ${a_better} and ${b} on ${b_better}: ${verdict} (p = ${p.toFixed(3)}).`;
}
