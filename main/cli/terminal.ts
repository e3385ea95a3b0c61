import { styleText } from 'node:util';
import { reveal } from '../../shared/format.ts';
import type { Tone } from '../../shared/standing.ts';

type Style = Parameters<typeof styleText>[0];

export type Cell = [Style, string];

export const TONES = { good: 'green', bad: 'red', warn: 'yellow', accent: 'cyan', quiet: 'dim' } satisfies Record<
  Tone,
  Style
>;

// Asked once: asking costs more than painting, and a diff has many lines.
const HAS_COLOUR = styleText('dim', '', { stream: process.stdout }) !== '';

/** Makes any text safe for a terminal, and colours it where standard output takes colour. */
export function paint(style: Style, text: string): string {
  return HAS_COLOUR ? styleText(style, reveal(text), { validateStream: false }) : reveal(text);
}

/** Pads each column but the last. Cells are painted after they are measured. */
export function table(rows: Cell[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.[1].length ?? 0), 0),
  );
  const cell = ([style, text]: Cell, column: number): string =>
    paint(style, column === widths.length - 1 ? text : text.padEnd(widths[column] ?? 0));
  return rows.map((row) => row.map(cell).join('  ').trimEnd()).join('\n');
}

/** Labelled values. One that is empty is left out. */
export function facts(rows: (readonly [label: string, text?: string | null])[]): string {
  return table(
    rows.flatMap(([label, text]): Cell[][] =>
      text
        ? [
            [
              ['dim', label],
              ['none', text],
            ],
          ]
        : [],
    ),
  );
}

/** JSON leaves C1 controls and bidirectional marks as they are, and a terminal would obey them. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped));
}

export function canAsk(): boolean {
  return Boolean(process.stderr.isTTY && process.stdin.isTTY);
}

/** Null after Ctrl-C or Ctrl-D. */
export async function ask(question: string): Promise<string | null> {
  const { createInterface } = await import('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await lines.question(`${reveal(question)} `)).trim();
  } catch {
    return null;
  } finally {
    lines.close();
  }
}

export async function confirm(question: string, byDefault: boolean): Promise<boolean> {
  const answer = await ask(`${question} ${byDefault ? '[Y/n]' : '[y/N]'}`);
  return answer === '' ? byDefault : /^y(es)?$/i.test(answer ?? '');
}
