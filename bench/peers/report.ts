import { median } from '../support/repo-fixture.ts';
import type { Outcome } from './arena.ts';
import { promptTokens, uncachedTokens } from './tokens.ts';

/** One agent's rounds on one task. `before` is a run of its on another task. */
export interface Entry {
  name: string;
  isPeer: boolean;
  rounds: Outcome[];
  before: Outcome;
}

const megabytes = (bytes: number) => bytes / 1e6;

const COLUMNS: Record<string, (outcome: Outcome, before: Outcome, checkMs: number) => number> = {
  Requests: ({ requests }) => requests.length,
  'Prompt tokens': ({ requests }) => promptTokens(requests),
  Uncached: ({ requests }) => uncachedTokens(requests),
  'Uncached after another task': ({ requests }, before) => uncachedTokens(requests, before.requests),
  'Wall ms': ({ wallMs }) => wallMs,
  'Less checks ms': ({ wallMs, checkRuns }, _, checkMs) => wallMs - checkRuns * checkMs,
  'Peak MB': ({ peakBytes }) => megabytes(peakBytes),
};

export function printTable(head: string[], rows: string[][]): void {
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  for (const row of [head, widths.map((width) => '-'.repeat(width)), ...rows])
    console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
}

/** Medians. Beside Understudy's stands the best peer's figure divided by it, so over 1× is a lead. */
export function printTask(title: string, entries: Entry[]): void {
  const all = entries.flatMap(({ rounds }) => rounds);
  const checkMs = median(all.map((outcome) => outcome.checkMs));
  const figures = entries.map(({ rounds, before }) =>
    Object.values(COLUMNS).map((figure) => median(rounds.map((outcome) => figure(outcome, before, checkMs)))),
  );
  const peers = figures.filter((_, row) => entries[row].isPeer);
  const rows = entries.map(({ name, isPeer, rounds }, row) => [
    name,
    ...figures[row].map((value, column) => {
      const best = Math.min(...peers.map((peer) => peer[column]));
      const ratio = isPeer || peers.length === 0 ? '' : ` (${(best / value).toFixed(2)}×)`;
      return Math.round(value).toLocaleString('en') + ratio;
    }),
    String(median(rounds.map(({ checkRuns }) => checkRuns))),
    String(rounds.length),
  ]);
  console.log(`\n${title}: medians and, in brackets, the best peer ÷ Understudy\n`);
  printTable(['Agent', ...Object.keys(COLUMNS), 'Check runs', 'Rounds'], rows);
  const controller = megabytes(Math.max(...all.map(({ controllerBytes = 0 }) => controllerBytes)));
  console.log(
    `\nThe check alone takes ${checkMs.toFixed(0)} ms. The controller alone holds ${controller.toFixed(0)} MB.`,
  );
}
