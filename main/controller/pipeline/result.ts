import type { Receipt } from '../../../shared/receipt.ts';
import type { Overlay } from '../../platform/tree.ts';
import type { Work } from '../../store/job-store.ts';
import type { Verdict } from '../../verify/judge.ts';
import type { Services } from '../services.ts';
import type { Workbench } from './workbench.ts';

/** What a job has to show. Its two halves are stored together, so that a verdict never names other bytes. */
export interface Result {
  receipt: Partial<Receipt>;
  work: Work;
}

/** Freezes these edits as a candidate, with the verdict on exactly them, if there is one. */
export async function resultOf(
  { repos }: Services,
  bench: Workbench,
  edits: Overlay,
  verdict: Verdict | null,
): Promise<Result> {
  const candidate = await repos.freeze(bench.base, bench.withSupplied(edits));
  const files = candidate.changes.map(({ path }) => path);
  return {
    receipt: {
      candidate: files.length > 0 ? { hash: candidate.hash, files } : null,
      verification: verdict?.verification ?? 'not_run',
      evidence: verdict?.evidence.summary ?? null,
    },
    work: {
      candidate: files.length > 0 ? candidate : undefined,
      evidence: verdict?.evidence,
      failure: verdict?.report || undefined,
    },
  };
}
