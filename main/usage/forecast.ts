import type { Forecast } from '../../shared/forecast.ts';
import { EVALUATION_CLIENT } from '../../shared/receipt.ts';
import type { Kind } from '../../shared/task.ts';
import { wilsonInterval } from '../platform/wilson.ts';
import type { Database } from '../store/database.ts';

/** Hardware, servers and repositories change, so older jobs say little. */
const MOST_SAMPLES = 200;

// A repair overwrites a job's verification and reason, so it is known only by its review. A job is a trial of the
// profile that it began with, and one that another profile had to take over is a failure of that.
const TRIALS = `
  SELECT receipt ->> 'verification' = 'passed' AND review != 'repaired' AND NOT stepped_up AS verified,
         receipt ->> 'verification' = 'unproved' AND review != 'repaired' AND NOT stepped_up AS unproved,
         ended_at - (receipt ->> 'started_at') AS ms
  FROM (SELECT *, receipt ->> '$.model.name' != :name AS stepped_up FROM jobs) AS jobs
  WHERE ended_at IS NOT NULL AND contract ->> '$.profile.name' = :name AND receipt ->> 'lane' = 'implementation'
    AND (:kind IS NULL OR receipt ->> 'kind' = :kind)
    AND (:weights IS NULL OR contract ->> '$.profile.model' = :weights)
    AND receipt ->> '$.usage.requests' > 0
    AND (receipt ->> 'verification' IN ('passed', 'unproved') OR receipt ->> '$.reason.blame' = 'model' OR stepped_up)
    AND (SELECT body ->> '$.by.client' FROM events WHERE job = jobs.id ORDER BY seq LIMIT 1) IS NOT '${EVALUATION_CLIENT}'
  ORDER BY ended_at DESC LIMIT ${MOST_SAMPLES}`;

/** `weights` is the model that the profile names now: what it named before says nothing about this one. */
export function forecast(store: Database, of: { name: string; weights: string | null; kind: Kind | null }): Forecast {
  const trials = store.sql<{ verified: number; unproved: number; ms: number }>(TRIALS).all(of);
  const samples = trials.length;
  const verified = trials.filter((trial) => trial.verified).length;
  const times = trials.map(({ ms }) => ms).sort((a, b) => a - b);
  const timeWithin = (share: number): number | null => times[Math.ceil(share * samples) - 1] ?? null;
  return {
    model: of.name,
    kind: of.kind,
    samples,
    verified,
    unproved: trials.filter((trial) => trial.unproved).length,
    chance: samples ? verified / samples : null,
    interval: samples ? wilsonInterval(verified, samples) : null,
    expected_ms: timeWithin(0.5),
    slow_ms: timeWithin(0.9),
  };
}
