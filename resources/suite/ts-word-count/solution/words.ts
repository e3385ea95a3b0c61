export function countWords(text: string): [string, number][] {
  const counts: Record<string, number> = Object.create(null);
  for (const word of text.split(/\s+/).filter(Boolean)) {
    counts[word] = (counts[word] ?? 0) + 1;
  }
  return Object.entries(counts);
}
