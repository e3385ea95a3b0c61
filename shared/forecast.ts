import { formatDuration, percent, plural } from './format.ts';
import type { Kind } from './task.ts';

/** What this machine's own history says of a profile's next job. With no history, every figure is null. */
export interface Forecast {
  model: string;
  /** Null stands for implementation tasks of every kind. */
  kind: Kind | null;
  /** Jobs in which the model had a fair try. */
  samples: number;
  /** Those that were verified and not repaired. */
  verified: number;
  /** Those that passed their checks with no proof. They count against the chance. */
  unproved: number;
  chance: number | null;
  /** Wilson's, at 95%. */
  interval: [low: number, high: number] | null;
  /** The median from a job's start to its end, whatever came of it. */
  expected_ms: number | null;
  /** Nine in ten were over within this time. */
  slow_ms: number | null;
}

export function forecastText(forecast: Forecast): string {
  const { model, kind, samples, verified, unproved, chance, interval, expected_ms } = forecast;
  const jobs = kind ? `${kind} job` : 'job';
  if (chance === null || !interval) return `No forecast: ${model} has no history of ${jobs}s on this machine.`;
  const odds = `${percent(chance)}; the chance is ${interval.map(percent).join(' to ')} at 95% confidence`;
  const rest = unproved > 0 ? `, and ${unproved} unproved` : '';
  return `${model}: ${verified} of ${plural(samples, jobs)} verified (${odds})${rest}; expect ${formatDuration(expected_ms)}.`;
}
