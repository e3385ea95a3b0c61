import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { type Card, combine, type Gpu, NO_GPU } from './gpu.ts';

const QUERY = ['--query-gpu=index,memory.total,memory.used,utilization.gpu', '--format=csv,noheader,nounits'];
const LOOP_MS = 500;
const STALL_MS = 8000;
const IDLE_MS = 3000;
/** The lines of one round, one for each card, arrive within this of each other. */
const ROUND_MS = 20;

/** `[N/A]` and `[Not Supported]` are unknown. */
function figure(field: string | undefined, unit: number): number | null {
  return /^\s*\d+\s*$/.test(field ?? '') ? Number(field) * unit : null;
}

/** One `nvidia-smi` streams readings for as long as they are asked for; starting one for each would cost far more. */
export class Nvidia {
  #latest: Promise<Gpu | null> | null = null;
  #child: ChildProcess | null = null;
  #timers: NodeJS.Timeout[] = [];
  #idle: NodeJS.Timeout | undefined;

  /** Null where there is no `nvidia-smi`. */
  read(): Promise<Gpu | null> {
    clearTimeout(this.#idle);
    this.#latest ??= new Promise((first) => this.#start(first));
    return this.#latest.finally(() => {
      clearTimeout(this.#idle);
      if (this.#child) this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
    });
  }

  close(): void {
    for (const timer of [this.#idle, ...this.#timers.splice(0)]) clearTimeout(timer);
    this.#child?.kill('SIGKILL');
    this.#child = null;
    this.#latest = null;
  }

  #start(first: (gpu: Gpu | null) => void): void {
    const child = spawn('nvidia-smi', [...QUERY, `--loop-ms=${LOOP_MS}`], { windowsHide: true });
    this.#child = child;
    const cards = new Map<string, Card>();
    let said = '';
    const publish = (gpu: Gpu | null): void => {
      first(gpu);
      if (this.#child === child) this.#latest = Promise.resolve(gpu);
    };
    // The verdict stands for a while; then the next reading starts afresh.
    const end = (gpu: Gpu | null): void => {
      publish(gpu);
      if (this.#child !== child) return;
      this.close();
      this.#latest = Promise.resolve(gpu);
      this.#timers = [setTimeout(() => this.close(), gpu ? IDLE_MS : 60_000).unref()];
    };
    const fail = (failure: string): void => end({ ...NO_GPU, failure });
    // Counted in ticks, so that our own sleep or stall is not taken for the program's.
    let silentTicks = 0;
    const stall = setInterval(() => {
      if (++silentTicks * LOOP_MS >= STALL_MS) fail('nvidia-smi does not answer');
    }, LOOP_MS);
    const round = setTimeout(() => cards.size > 0 && publish(combine([...cards.values()])), ROUND_MS);
    this.#timers = [stall, round];

    createInterface({ input: child.stderr }).on('line', (line) => {
      said ||= line.trim().slice(0, 200);
    });
    createInterface({ input: child.stdout }).on('line', (line) => {
      const [index = '', total, used, busy] = line.split(',');
      if (figure(index, 1) === null || busy === undefined) said ||= line.trim().slice(0, 200);
      else if (/error|lost|reset/i.test(line)) fail(`nvidia-smi: ${line.slice(0, 200)}`);
      else {
        cards.set(index, { total: figure(total, 2 ** 20), used: figure(used, 2 ** 20), busyPercent: figure(busy, 1) });
        silentTicks = 0;
        if (this.#child === child) round.refresh();
      }
    });
    child.on('error', (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? end(null) : fail(error.message)));
    child.on('close', (code) => fail(said ? `nvidia-smi: ${said}` : `nvidia-smi ended with status ${code}`));
  }
}
