import { resolve } from 'node:path';
import * as z from 'zod';
import type { Call, Params, Results } from '../../shared/api.ts';
import { reasonOf, refuse } from '../../shared/fault.ts';
import { listOf } from '../../shared/fields.ts';
import { type Actor, isAccepted, isUnproved } from '../../shared/receipt.ts';
import { taskSchema } from '../../shared/task.ts';
import { committedText, writtenText } from '../../shared/timeline.ts';
import { validate } from '../config/validate.ts';
import { gitUser } from '../deliver/git-user.ts';
import { type Brief, briefs, type Detail, states } from './brief.ts';
import { forecaster } from './forecast.ts';

export interface Caller {
  call: Call;
  by: Actor;
  /** When the client stops waiting, on the clock of `performance.now()`. */
  deadline: number;
}

interface Reply {
  jobs: Brief[];
  branch?: Brief;
}

type ToolCall = (given: unknown, caller: Caller) => Promise<Reply>;

const ARGUMENTS = { name: 'The arguments', code: 'bad-request' };
const ids = listOf(z.string().min(1));
const short = z.boolean().optional();

/** This supervisor named the repository of these jobs itself, so it means that one wherever it was started. */
const delegated = new Set<string>();

function tool<Shape extends z.ZodRawShape>(
  shape: Shape,
  work: (args: z.output<z.ZodObject<Shape>>, caller: Caller) => Promise<Reply>,
): ToolCall {
  return (given, caller) => work(validate(z.strictObject(shape), given ?? {}, ARGUMENTS), caller);
}

async function waitFor({ call, deadline }: Caller, jobs: string[], detail: Detail): Promise<Brief[]> {
  return briefs(call, await call('wait', { ids: jobs, timeout_ms: Math.max(0, deadline - performance.now()) }), detail);
}

async function forecasts(call: Call, repo: string, given: unknown[]): Promise<Brief[]> {
  const forecast = forecaster(call);
  const { tasks } = validate(z.object({ tasks: z.array(taskSchema) }), { tasks: given }, ARGUMENTS);
  return Promise.all(
    tasks.map(async ({ name, lane, model, kind }) => ({
      name,
      forecast: lane === 'advisory' ? 'No forecast: an answer is not verified.' : await forecast({ repo, model, kind }),
    })),
  );
}

function decided({ id, receipt, error }: Results['review'][number]): Brief {
  return {
    ...(receipt ? states(receipt) : { id }),
    evidence: receipt?.review === 'repaired' && isUnproved(receipt) && !error ? receipt.evidence : undefined,
    written: receipt?.written && !error ? writtenText(receipt.written, receipt.repo) : undefined,
    committed: receipt?.committed && !error ? committedText(receipt.committed) : undefined,
    ...(error && { reason: undefined, error }),
  };
}

/** The decisions stand whatever becomes of the branch, so its failure is a part of the reply. */
async function branchOf(
  call: Call,
  request: Omit<Params<'branch'>, 'ids'>,
  results: Results['review'],
): Promise<Brief> {
  try {
    if (results.some(({ error }) => error))
      refuse('branch-failed', 'A decision was refused, so no branch was made.', 'Mend it or leave it out, and repeat.');
    const ids = results.flatMap(({ id, receipt }) => (receipt && isAccepted(receipt) && !receipt.answer ? id : []));
    if (ids.length === 0)
      refuse('not-accepted', 'No change was accepted.', 'Give an accept for each job of the branch.');
    const { name, base, jobs, pull_request } = await call('branch', { ...request, ids });
    const commits = jobs.flatMap(({ id, branched }) =>
      branched?.subject ? `${branched.commit.slice(0, 7)} ${id}` : [],
    );
    return { name, base, commits, pull_request };
  } catch (error) {
    return { error: reasonOf(error) };
  }
}

export const CALLS: Record<string, ToolCall> = {
  delegate: tool(
    {
      repo: z.string().min(1),
      tasks: listOf(z.unknown()),
      wait: z.boolean().default(true),
      forecast: z.boolean().optional(),
      short,
    },
    async ({ repo, tasks, wait, forecast, short }, caller) => {
      const { call, by } = caller;
      if (forecast) return { jobs: await forecasts(call, resolve(repo), tasks) };
      const search_path = process.env.PATH;
      const receipts = await call('submit', { repo: resolve(repo), tasks, by, reuse: true, search_path });
      const jobs = receipts.map(({ id }) => id);
      for (const id of jobs) delegated.add(id);
      return { jobs: await (wait ? waitFor(caller, jobs, { short }) : briefs(call, receipts, { short })) };
    },
  ),

  wait: tool({ ids, diff_from: z.int().min(0).optional(), short }, async (args, caller) => ({
    jobs: await waitFor(caller, args.ids, { diffFrom: args.diff_from, short: args.short }),
  })),

  review: tool({ decisions: listOf(z.unknown()), branch: z.string().min(1).optional() }, async (args, { call, by }) => {
    const decisions = args.decisions as Params<'review'>['decisions'];
    const from = decisions.every((decision) => delegated.has(decision?.id)) ? undefined : process.cwd();
    const caller = { by, from, git_env: gitUser() };
    const results = await call('review', { decisions, ...caller });
    const [name, anyway] = [args.branch, decisions.some((decision) => decision.anyway)];
    const branch = name === undefined ? undefined : await branchOf(call, { name, anyway, ...caller }, results);
    return { jobs: results.map(decided), branch };
  }),

  cancel: tool({ ids }, async (args, { call }) => {
    // The last first, so that no queued job starts in the place of one that was just cancelled.
    const cancel = (id: string): Promise<Brief> =>
      call('cancel', { id }).then(states, (error: unknown) => ({ id, error: reasonOf(error) }));
    return { jobs: (await Promise.all(args.ids.toReversed().map(cancel))).reverse() };
  }),
};
