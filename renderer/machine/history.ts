export interface Reading {
  at: number;
  used: number;
  total: number;
}

const HISTORY_MS = 120_000;
/** A reading older than this is stale, and two this far apart have a gap between them. */
export const STALE_MS = 8000;

/**
 * SVG paths in a box of 100 by 100, with now at the right: the line, and the area beneath it. Neither crosses a time
 * when nothing was measured.
 */
export function traceOf(readings: Reading[], nowMs: number): { line: string; area: string } {
  const recent = readings.filter(({ at }) => nowMs - at <= HISTORY_MS);
  const x = ({ at }: Reading): string => (100 - (100 * Math.max(0, nowMs - at)) / HISTORY_MS).toFixed(1);
  const point = (reading: Reading): string =>
    `${x(reading)} ${(100 - (100 * reading.used) / reading.total).toFixed(1)}`;
  let [line, area] = ['', ''];
  for (const [index, reading] of recent.entries()) {
    const last = recent[index - 1];
    const continues = last && reading.at - last.at <= STALE_MS;
    line += continues ? `L${point(reading)}` : `M${point(reading)}h0`;
    if (continues) area += `M${point(last)}L${point(reading)}V100H${x(last)}Z`;
  }
  return { line, area };
}
