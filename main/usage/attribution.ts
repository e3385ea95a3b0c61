import type { Purpose, Turn } from '../../shared/usage.ts';
import type { Dealing, LedgerJob } from './local.ts';
import type { OwnCall } from './logs/facts.ts';

export interface LoggedTurn extends Omit<Turn, 'purpose' | 'jobs' | 'mixed' | 'automatic'> {
  didOtherWork: boolean;
}

export interface LoggedCall extends OwnCall {
  turn: string;
}

export interface Binding {
  purpose: Purpose;
  jobs: string[];
  mixed: boolean;
}

export interface Records {
  turns: LoggedTurn[];
  calls: LoggedCall[];
  byHand: Map<string, Binding>;
  jobs: Map<string, LedgerJob>;
  dealings: Dealing[];
}

/** The turn behind each dealing: by the call's id or, from a shell that gives none, by its thread and time. */
function traceDealings({ turns, calls, dealings }: Records): { turn: string; job: string }[] {
  const counted = new Set(turns.map(({ id }) => id));
  const turnOfCall = new Map(calls.filter(({ turn }) => counted.has(turn)).map(({ id, turn }) => [id, turn]));
  const inThread = Map.groupBy(
    turns.flatMap((turn) => turn.threads.map((thread) => ({ thread, turn }))),
    ({ thread }) => thread,
  );
  return dealings.flatMap(({ job, at, via, thread, call }) => {
    const called = turnOfCall.get(call ?? '');
    if (called) return { turn: called, job };
    // An MCP server keeps the thread that it started in, which may be long over.
    const open = via === 'script' ? (inThread.get(thread ?? '') ?? []) : [];
    const [only, another] = open.filter(({ turn }) => turn.started_at <= at && at <= turn.ended_at);
    return only && !another ? { turn: only.turn.id, job } : [];
  });
}

/** Says whom each turn worked for. It follows from the records alone, so the order of imports does not matter. */
export function attribute(records: Records): Turn[] {
  const { turns, calls, byHand, jobs, dealings } = records;
  const confirmed = new Set(dealings.map(({ call }) => call));
  const isOurs = ({ id, certain }: LoggedCall): boolean => certain || confirmed.has(id);
  const calledOthers = new Set(calls.filter((call) => !isOurs(call)).map(({ turn }) => turn));
  const named = calls.filter(isOurs).flatMap(({ turn, jobs: ids }) => ids.map((job) => ({ turn, job })));
  const served = Map.groupBy(
    [...traceDealings(records), ...named].filter(({ job }) => jobs.has(job)),
    ({ turn }) => turn,
  );

  return turns.map(({ didOtherWork, ...turn }): Turn => {
    const isBusy = didOtherWork || calledOthers.has(turn.id);
    const given = byHand.get(turn.id);
    // Set-up, evaluation and cloud-only runs consist of what would elsewhere be other work.
    if (given)
      return { ...turn, ...given, mixed: given.mixed || (isBusy && given.purpose === 'operating'), automatic: false };

    const ids = [...new Set(served.get(turn.id)?.map(({ job }) => job))].sort();
    if (ids.length === 0) return { ...turn, purpose: null, jobs: [], mixed: false, automatic: false };
    const evaluations = ids.filter((id) => jobs.get(id)?.isEvaluation).length;
    const purpose = evaluations === ids.length ? 'evaluation' : 'operating';
    return {
      ...turn,
      purpose,
      jobs: ids,
      mixed: purpose === 'operating' && (isBusy || evaluations > 0),
      automatic: true,
    };
  });
}
