import { Fault } from '../../shared/fault.ts';
import { watch } from './cell/command.ts';
import { layOver } from './cell/files.ts';
import type { Order } from './cell/pool.ts';
import type { Context } from './context.ts';
import type { Cell } from './driver.ts';
import type { Dependencies } from './environment/prepare.ts';
import type { Recipe } from './environment/stack.ts';
import { mergeVariables } from './environment/variables.ts';
import { identify } from './host/toolchain.ts';
import type { Guest, Quarters } from './sandbox.ts';
import { placeTree } from './tree.ts';

/** An agent mostly waits for its model, and should not take the processor from it. */
const WATCH_EVERY_MS = 500;

/** Prepares an outside agent if need be. Its cells hold the agent and the repository, and none of the checks' dependencies. */
export async function openQuarters(context: Context, dependencies: Dependencies, guest: Guest): Promise<Quarters> {
  const { pool, driver, plan, snapshot } = context;
  const { recipe, programs } = guest;
  const runtime = programs.map((name) => plan.toolchain && identify(plan.toolchain, name));
  const { readable = [], variables = {} } = await dependencies.satisfy(context, recipe, runtime);
  const { layers, changes } = await placeTree(context);
  const spec = { ...context.spec, layers, readable: [...context.spec.readable, ...readable] };
  const order: Order = { driver, snapshot, changes, spec };
  let occupied: Cell | null = null;

  return {
    memoryBytes: async () => (occupied ? ((await occupied.usage())?.memoryBytes ?? null) : 0),

    use(overlay, signal, work) {
      const breached = new AbortController();
      return pool.hold(pool.take(order), AbortSignal.any([signal, breached.signal]), async (cell) => {
        const left = new AbortController();
        const peak = { memoryBytes: 0, processes: 0, scratchBytes: 0 };
        const bench = { driver: { ...driver, watchEveryMs: WATCH_EVERY_MS }, spec, cell, peak };
        void watch(bench, (ending) => breached.abort(overLimit(recipe, ending)), left.signal);
        occupied = cell;
        try {
          await layOver(cell.shell, spec.work, overlay);
          const { shell, endOthers } = cell;
          return await work({ shell, endOthers, ...spec, variables: mergeVariables(context.variables, variables) });
        } finally {
          occupied = null;
          left.abort();
        }
      });
    },
  };
}

function overLimit({ title }: Recipe, ending: string): Fault {
  const cause = `${title} was stopped: ${ending.replaceAll('-', ' ')}.`;
  return new Fault('executor-failed', 'infrastructure', cause, 'Retry the job, or use the native executor.');
}
