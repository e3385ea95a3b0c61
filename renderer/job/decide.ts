import type { Params } from '../../shared/api.ts';
import type { Receipt } from '../../shared/receipt.ts';
import { BY_DOCK, call } from '../state/bridge.ts';
import { refused } from './write-files.tsx';

export type Verdict = Omit<Params<'review'>['decisions'][number], 'id'>;

export async function decide(job: Receipt, verdict: Verdict): Promise<void> {
  const [result] = await call('review', { decisions: [{ id: job.id, ...verdict }], by: BY_DOCK });
  if (result?.error) refused(verdict.commit ? 'commit' : 'apply', job, result.error);
}
