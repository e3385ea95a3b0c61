import { resolve } from 'node:path';
import * as z from 'zod';
import type { Call, Params } from '../../shared/api.ts';
import { reasonOf } from '../../shared/fault.ts';
import { listOf } from '../../shared/fields.ts';
import { type Actor, isUnproved } from '../../shared/receipt.ts';
import { taskSchema } from '../../shared/task.ts';
import { writtenText } from '../../shared/timeline.ts';
import { validate } from '../config/validate.ts';
import { type Brief, briefs, states } from './brief.ts';
import { forecaster } from './forecast.ts';

export interface Caller {
  call: Call;
  by: Actor;
  /** When the client stops waiting, on the clock of `performance.now()`. */
  deadline: number;
}

type ToolCall = (given: unknown, caller: Caller) => Promise<Brief[]>;

const ARGUMENTS = { name: 'The arguments', code: 'bad-request' };
const ids = listOf(z.string().min(1));

/** This supervisor named the repository of these jobs itself, so it means that one wherever it was started. */
const delegated = new Set<string>();

function tool<Shape extends z.ZodRawShape>(
  shape: Shape,
  work: (args: z.output<z.ZodObject<Shape>>, caller: Caller) => Promise<Brief[]>,
): ToolCall {
  return (given, caller) => work(validate(z.strictObject(shape), given ?? {}, ARGUMENTS), caller);
}

async function waitFor({ call, deadline }: Caller, jobs: string[], diffFrom?: number): Promise<Brief[]> {
  return briefs(
    call,
    await call('wait', { ids: jobs, timeout_ms: Math.max(0, deadline - performance.now()) }),
    diffFrom,
  );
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

export const CALLS: Record<string, ToolCall> = {
  delegate: tool(
    {
      repo: z.string().min(1),
      tasks: listOf(z.unknown()),
      wait: z.boolean().default(true),
      forecast: z.boolean().optional(),
    },
    async ({ repo, tasks, wait, forecast }, caller) => {
      const { call, by } = caller;
      if (forecast) return forecasts(call, resolve(repo), tasks);
      const search_path = process.env.PATH;
      const receipts = await call('submit', { repo: resolve(repo), tasks, by, reuse: true, search_path });
      const jobs = receipts.map(({ id }) => id);
      for (const id of jobs) delegated.add(id);
      return wait ? waitFor(caller, jobs) : briefs(call, receipts);
    },
  ),

  wait: tool({ ids, diff_from: z.int().min(0).optional() }, (args, caller) =>
    waitFor(caller, args.ids, args.diff_from),
  ),

  review: tool({ decisions: listOf(z.unknown()) }, async (args, { call, by }) => {
    const decisions = args.decisions as Params<'review'>['decisions'];
    const from = decisions.every((decision) => delegated.has(decision?.id)) ? undefined : process.cwd();
    return (await call('review', { decisions, by, from })).map(({ id, receipt, error }) => ({
      ...(receipt ? states(receipt) : { id }),
      evidence: receipt?.review === 'repaired' && isUnproved(receipt) && !error ? receipt.evidence : undefined,
      written: receipt?.written && !error ? writtenText(receipt.written, receipt.repo) : undefined,
      ...(error && { reason: undefined, error }),
    }));
  }),

  cancel: tool({ ids }, async (args, { call }) => {
    // The last first, so that no queued job starts in the place of one that was just cancelled.
    const cancel = (id: string): Promise<Brief> =>
      call('cancel', { id }).then(states, (error: unknown) => ({ id, error: reasonOf(error) }));
    return (await Promise.all(args.ids.toReversed().map(cancel))).reverse();
  }),
};
