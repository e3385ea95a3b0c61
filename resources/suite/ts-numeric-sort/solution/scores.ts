export function top(scores: number[], count: number): number[] {
  return [...scores].sort((a, b) => b - a).slice(0, count);
}
