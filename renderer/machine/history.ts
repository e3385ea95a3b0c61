export interface Reading {
  at: number;
  used: number;
  total: number;
}

export const HISTORY_MS = 120_000;
/** A reading older than this is stale, and two this far apart have a gap between them. */
export const STALE_MS = 8000;

/** An SVG path in a box of 100 by 100, with now at the right. No line crosses a time when nothing was measured. */
export function traceOf(readings: Reading[], nowMs: number): string {
  return readings
    .filter(({ at }) => nowMs - at <= HISTORY_MS)
    .map(({ at, used, total }, index, recent) => {
      const point = `${(100 - (100 * Math.max(0, nowMs - at)) / HISTORY_MS).toFixed(1)} ${(100 - (100 * used) / total).toFixed(1)}`;
      const continues = at - (recent[index - 1]?.at ?? Number.NEGATIVE_INFINITY) <= STALE_MS;
      return continues ? `L${point}` : `M${point}h0`;
    })
    .join('');
}
