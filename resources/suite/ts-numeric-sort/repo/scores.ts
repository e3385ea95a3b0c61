export function top(scores: number[], count: number): number[] {
  return scores.sort().reverse().slice(0, count);
}
