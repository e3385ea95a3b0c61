import { tokensOf } from '../../shared/ledger.ts';
import type { CostPerAccepted, Ledger, Turn } from '../../shared/usage.ts';
import type { LedgerJob } from './local.ts';
import { total } from './spend.ts';

// What delegation cost in cloud tokens, and what it saved. Each doubt is settled against delegation.

const NO_RUN = 'That takes a cloud-only run of a delegated contract, to compare with.';

const isOperating = ({ purpose }: Turn): boolean => purpose === 'operating';
const isUnchanged = ({ outcome }: LedgerJob): boolean => outcome === 'accepted' || outcome === 'accepted unproved';
const isDelivered = (job: LedgerJob): boolean => isUnchanged(job) || job.outcome === 'repaired';

export function costPerAccepted(turns: Turn[], jobs: Map<string, LedgerJob>): CostPerAccepted {
  const operating = turns.filter(isOperating);
  const served = [...new Set(operating.flatMap((turn) => turn.jobs))]
    .flatMap((id) => jobs.get(id) ?? [])
    .filter((job) => !job.isEvaluation);
  const accepted = served.filter(isUnchanged).length;
  const each = (counted: Turn[]): number | null =>
    accepted === 0 ? null : Math.round((tokensOf(total(counted)) ?? 0) / accepted);
  return {
    jobs: served.length,
    accepted,
    unproved: served.filter(({ outcome }) => outcome === 'accepted unproved').length,
    repaired: served.filter(({ outcome }) => outcome === 'repaired').length,
    tokens: each(operating.filter(({ mixed }) => !mixed)),
    tokens_with_mixed: each(operating),
  };
}

/** Why the cost of delegating a contract is not known yet, if it is not. */
function doubtAbout(tries: LedgerJob[], bound: Set<string>): string | null {
  const open = tries.find(({ outcome }) => outcome === 'under way' || outcome === 'awaiting review');
  if (open) return `Job ${open.id} has a cloud-only run, but is still ${open.outcome}.`;
  const untraced = tries.find(({ id, byPerson }) => !byPerson && !bound.has(id));
  return untraced ? `Job ${untraced.id} has a cloud-only run, but the turns that delegated it are not bound.` : null;
}

export function savingsOf(turns: Turn[], jobs: Map<string, LedgerJob>): Pick<Ledger, 'savings' | 'savings_note'> {
  const operating = turns.filter(isOperating);
  const bound = new Set(operating.flatMap((turn) => turn.jobs));
  const triesOf = Map.groupBy(jobs.values(), ({ contract }) => contract);
  const runs = Map.groupBy(
    turns.filter(({ purpose }) => purpose === 'cloud-only'),
    (turn) => jobs.get(turn.jobs[0] ?? '')?.contract,
  );
  const pairs = [...runs].flatMap(([contract, run]) => {
    const tries = triesOf.get(contract ?? '');
    return tries ? { run, tries, doubt: doubtAbout(tries, bound) } : [];
  });
  const matched = pairs.filter(({ doubt }) => doubt === null);
  const doubt = pairs.find((pair) => pair.doubt)?.doubt ?? null;
  if (matched.length === 0) return { savings: null, savings_note: doubt ?? NO_RUN };

  const ids = new Set(matched.flatMap(({ tries }) => tries.map(({ id }) => id)));
  const spent = operating.filter((turn) => turn.jobs.some((id) => ids.has(id)));
  const delivered = matched.filter(({ tries }) => tries.some(isDelivered));
  const cloud_only = total(delivered.flatMap(({ run }) => run));
  const delegated = total(spent);
  const net = (count: 'input_tokens' | 'cached_input_tokens' | 'output_tokens'): number =>
    (cloud_only[count] ?? 0) - (delegated[count] ?? 0);
  const savings = {
    contracts: matched.length,
    undelivered: matched.length - delivered.length,
    cloud_only,
    delegated,
    shared_turns: spent.filter((turn) => turn.mixed || turn.jobs.some((id) => !ids.has(id))).length,
    net_tokens: net('input_tokens') + net('output_tokens'),
    net_input_tokens: net('input_tokens'),
    net_cached_input_tokens: net('cached_input_tokens'),
    net_output_tokens: net('output_tokens'),
  };
  return { savings, savings_note: doubt };
}
