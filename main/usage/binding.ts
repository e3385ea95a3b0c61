import { refuse } from '../../shared/fault.ts';
import type { Turn } from '../../shared/usage.ts';
import type { Binding } from './attribution.ts';
import type { LedgerJob } from './local.ts';

// The rules for binding by hand.

const SHORTEST_PREFIX = 6;

export function requireJob(jobs: Map<string, LedgerJob>, id: string): LedgerJob {
  return jobs.get(id) ?? refuse('unknown-job', `There is no job "${id}".`, '`understudy jobs` lists them.');
}

/** A name is a turn's id or a thread's, whole or as a prefix that fits only one. */
export function selectTurns(turns: Turn[], names: string[]): Turn[] {
  const ids = [...new Set(turns.flatMap(({ id, threads }) => [id, ...threads]))];
  const chosen = names.map((name) => {
    if (ids.includes(name)) return name;
    const [only, another] = name.length < SHORTEST_PREFIX ? [] : ids.filter((id) => id.startsWith(name));
    if (another) refuse('bad-turn', `Several turns or threads begin with "${name}".`, 'Give more of the id.');
    return (
      only ??
      refuse(
        'unknown-turn',
        `There is no turn or thread "${name}".`,
        'Import its log; `understudy usage turns` lists those read.',
      )
    );
  });
  return turns.filter(({ id, threads }) => chosen.includes(id) || threads.some((thread) => chosen.includes(thread)));
}

function describe({ purpose, jobs }: Turn): string {
  return jobs.length > 0 ? `${jobs.join(', ')} (${purpose})` : `${purpose}`;
}

function requireSound({ purpose, jobs, mixed }: Binding): void {
  if (purpose === 'operating' && jobs.length === 0)
    refuse('job-required', 'Operating cost belongs to a job.', 'Name the job, or another purpose.');
  if (purpose === 'cloud-only' && jobs.length !== 1)
    refuse('job-required', 'A cloud-only run repeats the contract of exactly one job.', 'Name that job.');
  if (mixed && purpose !== 'operating')
    refuse('bad-binding', 'Only operating cost can be marked as mixed.', 'Leave a turn that did other work unbound.');
}

/** Which of `chosen` the binding changes: none when it is repeated. Throws if it overlaps another. */
export function turnsToBind(chosen: Turn[], binding: Binding, all: Turn[], jobs: Map<string, LedgerJob>): Turn[] {
  requireSound(binding);
  const [job] = binding.jobs.map((id) => requireJob(jobs, id));
  const clash = chosen.find(
    (turn) => turn.purpose !== null && (turn.purpose !== binding.purpose || turn.jobs.join() !== binding.jobs.join()),
  );
  if (clash) {
    const remedy = clash.automatic ? 'Its log shows that, so choose other turns.' : 'Unbind it first.';
    refuse('already-bound', `Turn ${clash.id} is already bound to ${describe(clash)}.`, remedy);
  }
  const changed = chosen.filter((turn) => turn.purpose === null || (binding.mixed && !turn.mixed));

  // Two runs would add up to a saving that neither shows.
  const isOtherRun = (turn: Turn): boolean =>
    turn.purpose === 'cloud-only' && !chosen.includes(turn) && jobs.get(turn.jobs[0] ?? '')?.contract === job?.contract;
  const earlier = binding.purpose === 'cloud-only' && changed.length > 0 && all.find(isOtherRun);
  if (earlier) {
    const remedy = 'Unbind that, or name all the turns of the run together.';
    refuse(
      'already-bound',
      `The contract of job ${job?.id} has a cloud-only run already, in turn ${earlier.id}.`,
      remedy,
    );
  }
  return changed;
}
