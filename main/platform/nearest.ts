function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((row[j] ?? 0) + Number(a[i] !== b[j]), (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** The option that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, options: Iterable<string>): string | null {
  let best: string | null = null;
  let least = Math.max(2, word.length / 2) + 1;
  for (const option of options) {
    if (Math.abs(option.length - word.length) >= least) continue;
    const edits = distance(word.toLowerCase(), option.toLowerCase());
    if (edits < least) [best, least] = [option, edits];
  }
  return best;
}
