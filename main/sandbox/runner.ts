import { addAbortListener } from 'node:events';
import { posix } from 'node:path';
import type { CommandResult, Limits, SandboxPlan, SandboxReport } from '../../shared/sandbox.ts';
import { sha256 } from '../platform/hash.ts';
import { type Bench, measureScratch, runCommand } from './cell/command.ts';
import { type Content, findAltered, putFiles, readText, removeFiles, textFiles } from './cell/files.ts';
import type { Order, Pool } from './cell/pool.ts';
import type { Cell } from './driver.ts';
import { mergeVariables } from './environment/variables.ts';
import { fittedLimits, generousLimits, type Peak } from './limits.ts';
import type { Run, RunResult, Sandbox } from './sandbox.ts';

const CHOKED: CommandResult['ending'][] = ['out-of-memory', 'too-many-processes', 'out-of-disk'];

interface Outcome {
  result: RunResult;
  peak: Peak;
}

/** A job's sandbox on any engine: a pristine cell for each run, with limits that follow from the first. */
export class Runner implements Sandbox {
  readonly paths: Sandbox['paths'];
  readonly #pool: Pool;
  readonly #plan: SandboxPlan;
  readonly #variables: Record<string, string>;
  readonly #running = new Set<Cell>();
  readonly #closing = new AbortController();
  #order: Order;
  #fitted = false;

  constructor(pool: Pool, plan: SandboxPlan, order: Order, variables: Record<string, string>) {
    this.#pool = pool;
    this.#plan = plan;
    this.#order = order;
    this.#variables = variables;
    this.paths = { work: order.spec.work, aux: `${order.driver.temp}/.understudy` };
  }

  get report(): SandboxReport {
    const { driver, spec } = this.#order;
    return { engine: this.#plan.engine, image: this.#plan.image, ...driver.describe(spec.limits), limits: spec.limits };
  }

  async run(run: Run, signal: AbortSignal): Promise<RunResult> {
    const either = AbortSignal.any([signal, this.#closing.signal]);
    return this.#fitted ? (await this.#once(run, either)).result : this.#baseline(run, either);
  }

  async memoryBytes(): Promise<number | null> {
    const usages = await Promise.all([...this.#running].map((cell) => cell.usage()));
    return usages.reduce<number | null>((sum, usage) => (usage && sum !== null ? sum + usage.memoryBytes : null), 0);
  }

  async close(): Promise<void> {
    this.#closing.abort();
  }

  async #baseline(run: Run, signal: AbortSignal): Promise<RunResult> {
    const { capacity } = this.#order.driver;
    const generous = generousLimits(capacity);
    let outcome = await this.#once(run, signal);
    const choked = outcome.result.results.some(({ ending }) => CHOKED.includes(ending));
    if (choked && this.#order.spec.limits.processes < generous.processes) {
      this.#limit(generous);
      outcome = await this.#once(run, signal);
    }
    this.#limit(fittedLimits(outcome.peak, capacity));
    this.#fitted = true;
    this.#pool.stock(this.#order);
    return outcome.result;
  }

  #limit(limits: Limits): void {
    this.#order = { ...this.#order, spec: { ...this.#order.spec, limits } };
  }

  async #once(run: Run, signal: AbortSignal): Promise<Outcome> {
    signal.throwIfAborted();
    const order = this.#order;
    const cell = await this.#take(order, signal);
    const listening = addAbortListener(signal, () => void cell.destroy());
    const peak = { memoryBytes: 0, processes: 0, scratchBytes: 0 };
    this.#running.add(cell);
    try {
      const result = await this.#perform({ driver: order.driver, spec: order.spec, cell, peak }, run);
      if (this.#fitted) this.#pool.stock(order);
      return { result, peak };
    } finally {
      listening[Symbol.dispose]();
      this.#running.delete(cell);
      this.#pool.discard(cell);
      // Whatever came of a cell that was ended under it, the abort is the answer.
      signal.throwIfAborted();
    }
  }

  /** An abort does not wait for a cell that is still starting. */
  #take(order: Order, signal: AbortSignal): Promise<Cell> {
    return new Promise((resolve, reject) => {
      const listening = addAbortListener(signal, () => reject(signal.reason));
      this.#pool
        .take(order)
        .then((cell) => (signal.aborted ? this.#pool.discard(cell) : resolve(cell)), reject)
        .finally(() => listening[Symbol.dispose]());
    });
  }

  async #perform(bench: Bench, run: Run): Promise<RunResult> {
    const { shell } = bench.cell;
    const { work, aux } = this.paths;
    const { build, cwd = '.' } = this.#plan.environment;
    const execute = (argv: CommandResult['argv'], env: Record<string, string>): Promise<CommandResult> =>
      runCommand(bench, {
        argv,
        cwd: posix.join(work, cwd),
        env: mergeVariables(this.#variables, env),
        timeoutMs: run.timeoutMs,
      });

    const edits = [...run.overlay];
    const written = edits.filter((edit): edit is [string, Content & { bytes: Buffer }] => edit[1] !== null);
    await removeFiles(
      shell,
      work,
      edits.flatMap(([path, file]) => (file ? [] : path)),
    );
    if (written.length > 0) await putFiles(shell, work, written);
    await putFiles(shell, aux, textFiles(run.aux));

    for (const argv of build) {
      const result = await execute(argv, {});
      if (result.exit_code !== 0) return { results: [result], buildFailed: true, collected: {}, altered: [] };
    }
    const results: CommandResult[] = [];
    for (const { argv, env } of run.commands) {
      const stopped = results.find(({ ending }) => ending !== 'exited' && ending !== 'not-started');
      const output = 'Not run, because an earlier command was stopped.';
      results.push(stopped ? { ...stopped, argv, output, duration_ms: 0 } : await execute(argv, env));
    }
    if (results.some(({ ending }) => ending !== 'exited' && ending !== 'not-started')) {
      return { results, buildFailed: false, collected: {}, altered: [] };
    }
    if (!this.#fitted) await measureScratch(bench);
    return { results, buildFailed: false, ...(await this.#evidence(bench.cell, run)) };
  }

  async #evidence({ shell }: Cell, run: Run): Promise<Pick<RunResult, 'collected' | 'altered'>> {
    const collected: Record<string, string> = {};
    for (const name of run.collect) {
      const text = await readText(shell, `${this.paths.aux}/${name}`);
      if (text !== null) collected[name] = text;
    }
    const expected = run.witness.map((path) => {
      const edit = run.overlay.get(path);
      if (edit === undefined) return [path, this.#order.snapshot.files.get(path) ?? null] as const;
      return [path, edit && { hash: sha256(edit.bytes), mode: edit.mode }] as const;
    });
    return { collected, altered: await findAltered(shell, this.paths.work, new Map(expected)) };
  }
}
