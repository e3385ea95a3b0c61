import type { Emit } from '../../../shared/events.ts';
import type { CheckResult } from '../../../shared/evidence.ts';
import { Fault } from '../../../shared/fault.ts';
import type { Services } from '../../job/services.ts';
import { openSandbox } from '../../job/workbench.ts';
import { BASELINE_SECONDS, judgeMerged } from '../../judge/index.ts';
import type { Job } from '../../store/job-store.ts';

type Tree = Pick<Parameters<typeof judgeMerged>[0], 'snapshot' | 'overlay' | 'judgedOn' | 'where'>;

/** Those that can be checked together. */
export function bySandbox(jobs: Job[]): Job[][] {
  return [...Map.groupBy(jobs, ({ contract }) => JSON.stringify(contract.sandbox)).values()];
}

/** Runs the jobs' checks, once for them all, on a tree with their changes, and returns that run. Throws `conflict`. */
export async function proveAgain(
  services: Services,
  jobs: Job[],
  tree: Tree,
  signal: AbortSignal,
): Promise<CheckResult[]> {
  const [first] = jobs;
  if (!first?.contract.sandbox) return [];
  const tasks = jobs.map(({ contract }) => contract.task);
  const commands = tasks.flatMap((task) => [...task.checks, ...(task.held_out?.checks ?? [])]);
  let results: CheckResult[] = [];
  const emit: Emit = (event) => {
    if (event.type === 'check' && event.phase === 'merge') results = event.results;
    for (const { receipt } of jobs) services.journal.log(receipt.id, event);
  };
  const sandbox = await openSandbox(services, first.contract.sandbox, tree.snapshot, signal);
  const reason = await judgeMerged(
    {
      ...tree,
      checks: [...new Map(commands.map((argv) => [JSON.stringify(argv), argv])).values()],
      evidence: jobs.flatMap(({ work }) => work.evidence ?? []),
      sandbox,
      timeoutMs: Math.max(...tasks.map(({ limits }) => limits.check_seconds ?? BASELINE_SECONDS)) * 1000,
      emit,
    },
    signal,
  ).finally(() => sandbox.close());
  if (reason) throw Fault.from({ ...reason, code: 'conflict', blame: 'user' });
  return results;
}
