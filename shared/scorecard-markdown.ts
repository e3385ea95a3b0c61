import type { Card, Scorecard } from './evaluation.ts';
import { reveal } from './format.ts';
import { cardRows, comparisonText } from './scorecard-words.ts';

function plain(text: string): string {
  return reveal(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\|*_`<>[\]]/g, '\\$&');
}

/** A column for each card, padded so that it also reads as plain text. */
function table(corner: string, cards: Card[], rowsOf: (card: Card) => [string, string][]): string {
  const columns = cards.map((card) => new Map(rowsOf(card)));
  const labels = [...new Set(columns.flatMap((column) => [...column.keys()]))];
  const rows = [
    [corner, ...cards.map(({ model }) => model)],
    ...labels.map((label) => [label, ...columns.map((column) => column.get(label) ?? '–')]),
  ].map((row) => row.map(plain));
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 3));
  const lines = rows.toSpliced(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return lines.map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`).join('\n');
}

export function scorecardMarkdown({
  campaign,
  suite,
  confirms,
  planned,
  recorded,
  cards,
  comparisons,
}: Scorecard): string {
  const passes =
    (by: keyof Card['by']) =>
    (card: Card): [string, string][] =>
      Object.entries(card.by[by]).map(([name, tally]) => [name, tally.join(' of ')]);
  const parts = [
    `# Scorecard: ${plain(suite)}`,
    `Campaign ${campaign}: ${recorded} of ${planned} trials.${confirms ? ` It confirms ${confirms} on cases that that one never saw.` : ''}`,
    'A rate has its 95% interval in brackets. Any other figure is a median, with the number of trials that had it.',
    table('', cards, (card) => [
      ['Treatment', `${card.treatment.slice(0, 8)} in ${card.engine ?? 'no sandbox'}`],
      ...cardRows(card),
    ]),
    ...comparisons.map((comparison) => plain(comparisonText(comparison))),
    table('Delivered, by suite', cards, passes('suite')),
    table('By case', cards, passes('case')),
    table('By repetition', cards, passes('repetition')),
  ];
  return `${parts.join('\n\n')}\n`;
}
