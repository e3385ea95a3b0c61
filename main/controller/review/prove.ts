import type { Emit } from '../../../shared/events.ts';
import { Fault } from '../../../shared/fault.ts';
import type { Services } from '../../job/services.ts';
import { openSandbox } from '../../job/workbench.ts';
import { BASELINE_SECONDS, judgeMerged } from '../../judge/index.ts';
import { knownToAll } from '../../judge/runs/known-findings.ts';
import type { Overlay, Snapshot } from '../../platform/tree.ts';
import type { Job } from '../../store/job-store.ts';

/** Runs the jobs' checks, once for them all, on the tree that applying would leave. Throws `conflict`. */
export async function proveAgain(
  services: Services,
  jobs: Job[],
  snapshot: Snapshot,
  overlay: Overlay,
  signal: AbortSignal,
  only?: Emit,
): Promise<void> {
  const [first] = jobs;
  if (!first?.contract.sandbox) return;
  const tasks = jobs.map(({ contract }) => contract.task);
  const commands = tasks.flatMap((task) => [...task.checks, ...(task.held_out?.checks ?? [])]);
  const emit: Emit = (event) => {
    if (only) return only(event);
    for (const { receipt } of jobs) services.journal.log(receipt.id, event);
  };
  if (!only) emit({ type: 'note', message: 'Your files have moved on, so the checks run on the merged ones' });
  const sandbox = await openSandbox(services, first.contract.sandbox, snapshot, signal);
  const reason = await judgeMerged(
    {
      checks: [...new Map(commands.map((argv) => [JSON.stringify(argv), argv])).values()],
      evidence: jobs.flatMap(({ work }) => work.evidence ?? []),
      judgedOn: await services.repos.load(snapshot.root, first.contract.snapshot),
      snapshot,
      overlay,
      sandbox,
      known: knownToAll(tasks),
      timeoutMs: Math.max(...tasks.map(({ limits }) => limits.check_seconds ?? BASELINE_SECONDS)) * 1000,
      emit,
    },
    signal,
  ).finally(() => sandbox.close());
  if (reason) throw Fault.from({ ...reason, code: 'conflict', blame: 'user' });
}
