import { resolve } from 'node:path';
import * as z from 'zod';
import type { Call, Params } from '../../shared/api.ts';
import { listOf } from '../../shared/fields.ts';
import type { Actor } from '../../shared/receipt.ts';
import { validate } from '../config/validate.ts';
import { type Brief, briefs, states } from './brief.ts';

export interface Caller {
  call: Call;
  by: Actor;
  /** When the client stops waiting, on the clock of `performance.now()`. */
  deadline: number;
}

type ToolCall = (given: unknown, caller: Caller) => Promise<Brief[]>;

const ids = listOf(z.string().min(1));

function tool<Shape extends z.ZodRawShape>(
  shape: Shape,
  work: (args: z.output<z.ZodObject<Shape>>, caller: Caller) => Promise<Brief[]>,
): ToolCall {
  return (given, caller) =>
    work(validate(z.strictObject(shape), given ?? {}, { name: 'The arguments', code: 'bad-request' }), caller);
}

async function waitFor({ call, deadline }: Caller, jobs: string[], diffFrom?: number): Promise<Brief[]> {
  return briefs(
    call,
    await call('wait', { ids: jobs, timeout_ms: Math.max(0, deadline - performance.now()) }),
    diffFrom,
  );
}

export const CALLS: Record<string, ToolCall> = {
  delegate: tool(
    { repo: z.string().min(1), tasks: listOf(z.unknown()), wait: z.boolean().default(true) },
    async ({ repo, tasks, wait }, caller) => {
      const { call, by } = caller;
      const receipts = await call('submit', {
        repo: resolve(repo),
        tasks,
        by,
        reuse: true,
        search_path: process.env.PATH,
      });
      return wait
        ? waitFor(
            caller,
            receipts.map(({ id }) => id),
          )
        : briefs(call, receipts);
    },
  ),

  wait: tool({ ids, diff_from: z.int().min(0).optional() }, (args, caller) =>
    waitFor(caller, args.ids, args.diff_from),
  ),

  review: tool({ decisions: listOf(z.unknown()) }, async ({ decisions }, { call, by }) => {
    const results = await call('review', { decisions: decisions as Params<'review'>['decisions'], by });
    return results.map(({ id, receipt, error }) => ({
      ...(receipt ? states(receipt) : { id }),
      ...(error && { reason: undefined, error }),
    }));
  }),

  cancel: tool({ ids }, async (args, { call }) => {
    // The last first, so that no queued job starts in the place of one that was just cancelled.
    const receipts = await Promise.all(args.ids.toReversed().map((id) => call('cancel', { id })));
    return receipts.reverse().map(states);
  }),
};
