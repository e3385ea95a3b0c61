const Z_95 = 1.959964;

/** The 95% interval of a share, which stays sound for few trials and for shares near 0 or 1. */
export function wilsonInterval(successes: number, trials: number): [low: number, high: number] {
  const square = Z_95 ** 2;
  const centre = (successes + square / 2) / (trials + square);
  const half = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + square / 4)) / (trials + square);
  return [successes === 0 ? 0 : centre - half, successes === trials ? 1 : centre + half];
}
