import { turnsIn } from './values.ts';

/** A shorter value would be met by chance. */
const SHORTEST_VALUE = 6;
/** Test runners cut long values short, so a piece of this length counts too. */
const SHORTEST_PIECE = 8;
/** Every piece then holds a whole indexed stretch. */
const STRIDE = SHORTEST_PIECE - SHORTEST_VALUE + 1;
/** Keeps a value that repeats itself from being compared with itself over and over. */
const MOST_ALIKE = 8;
/** What test runners, and we, put where text was cut. */
const CUT = String.raw`(?:\.\.\.|…|\[(?:…|[\d,]+ (?:chars|bytes of output cut))\])`;
const [CUT_BEFORE, CUT_AFTER] = [new RegExp(`${CUT}\n?$`), new RegExp(`^\n?${CUT}`)];

export type Span = [start: number, end: number];

/** Six shifts push a character out, so this covers exactly the last six. */
function roll(hash: number, code: number): number {
  return ((hash << 5) ^ code) & 0x3fffffff;
}

function counts(text: string, [start, end]: Span, isWhole: boolean): boolean {
  const length = end - start;
  if (!isWhole && length < SHORTEST_PIECE) return false;
  if (length >= 16 || turnsIn(text.slice(start, end)) >= (isWhole ? 1 : 2)) return true;
  // What is left looks like a word or a number, and must not be taken for part of a longer one.
  const [before, after] = [text.slice(Math.max(0, start - 40), start), text.slice(end, end + 40)];
  if (isWhole && !/(?<!\\)[a-z\d]$/i.test(before) && !/^[a-z\d]/i.test(after)) return true;
  return CUT_BEFORE.test(before) || CUT_AFTER.test(after);
}

/** Finds any number of values, and pieces of them, in one pass over a text. */
export class ValueIndex {
  readonly #values = new Set<string>();
  readonly #places = new Map<number, { value: string; at: number }[]>();

  add(value: string): void {
    if (this.#values.has(value)) return;
    this.#values.add(value);
    for (let at = 0, hash = 0; at < value.length; at++) {
      hash = roll(hash, value.charCodeAt(at) & 31);
      const from = at + 1 - SHORTEST_VALUE;
      if (from < 0 || from % STRIDE !== 0) continue;
      const places = this.#places.get(hash) ?? [];
      if (from === 0 || places.length < MOST_ALIKE) places.push({ value, at });
      this.#places.set(hash, places);
    }
  }

  /** They may overlap. */
  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.#places.size === 0) return spans;
    for (let at = 0, hash = 0, covered = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at) & 31);
      // A match that reaches past the last one is met again near that one's end.
      const places = at + SHORTEST_PIECE >= covered ? this.#places.get(hash) : undefined;
      if (!places) continue;
      for (const { value, at: own } of places) {
        let [back, ahead] = [0, 1];
        while (back <= own && text[at - back] === value[own - back]) back++;
        if (back < SHORTEST_VALUE) continue;
        while (own + ahead < value.length && text[at + ahead] === value[own + ahead]) ahead++;
        const span: Span = [at + 1 - back, at + ahead];
        if (!counts(text, span, back + ahead - 1 === value.length)) continue;
        spans.push(span);
        covered = Math.max(covered, span[1]);
      }
    }
    return spans;
  }
}
