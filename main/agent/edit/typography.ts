// Models type straight quotes and plain dashes for curled and long ones. All text here is raw: a character a byte.
import { applyEdits, editsBetween } from '../../repo/lines.ts';

const PLAIN = new Map(
  Object.entries({
    '‘': "'",
    '’': "'",
    '“': '"',
    '”': '"',
    '–': '-',
    '—': '-',
    '‑': '-',
    '\u00A0': ' ',
    '…': '...',
  }).map(([fancy, plain]) => [Buffer.from(fancy).toString('latin1'), plain]),
);
const FANCY = new RegExp([...PLAIN.keys()].join('|'), 'g');
const TOKEN = new RegExp(`${FANCY.source}|\\.{3}|\\w+|[\\xC2-\\xF4][\\x80-\\xBF]+|[^]`, 'g');

export function plainOf(text: string): string {
  return text.replace(FANCY, (fancy) => PLAIN.get(fancy) ?? fancy);
}

/** Where an offset in `plainOf(text)` lies in `text`. */
export function offsetIn(text: string, plainOffset: number): number {
  let offset = plainOffset;
  for (const { 0: fancy, index } of text.matchAll(FANCY)) {
    if (index >= offset) break;
    offset += fancy.length - plainOf(fancy).length;
  }
  return offset;
}

/** `next`, spelled as `actual` is wherever the two differ only in typography. */
export function respell(actual: string, next: string): string {
  const [ours, theirs] = [actual.match(TOKEN) ?? [], next.match(TOKEN) ?? []];
  let growth = 0;
  const edits = editsBetween(ours.map(plainOf), theirs.map(plainOf)).map(({ start, end, lines: { length } }) => {
    const from = start + growth;
    growth += length - (end - start);
    return { start, end, lines: theirs.slice(from, from + length) };
  });
  return applyEdits(ours, edits).join('');
}
