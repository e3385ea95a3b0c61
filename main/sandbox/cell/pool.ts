import { addAbortListener } from 'node:events';
import type { FileEntry } from '../../../shared/candidate.ts';
import type { Snapshot } from '../../platform/tree.ts';
import { unlessAborted } from '../abort.ts';
import type { Cell, CellSpec, Driver } from '../driver.ts';
import { type Content, contentOf, putFiles, removeFiles } from './files.ts';

const MOST_SPARES = 4;
const SPARE_LIFE_MS = 120_000;

/** How a snapshot differs from the layers of its cell. Null is a file that the snapshot lacks. */
export type Changes = ReadonlyMap<string, FileEntry | null>;

/** A cell that holds a snapshot. */
export interface Order {
  driver: Driver;
  spec: CellSpec;
  snapshot: Snapshot;
  changes: Changes;
}

interface Spare {
  key: string;
  changes: Changes;
  cell: Promise<Cell | null>;
  expiry: NodeJS.Timeout;
}

/** Starts cells ahead of need and ends them off the critical path. No cell is ever handed out twice. */
export class Pool {
  readonly #spares = new Set<Spare>();
  readonly #live = new Set<Cell>();
  readonly #chores = new Set<Promise<unknown>>();
  #closed = false;

  async #start(driver: Driver, spec: CellSpec): Promise<Cell> {
    const cell = await this.#track(driver.start(spec));
    this.#live.add(cell);
    if (this.#closed) this.#discard(cell);
    return cell;
  }

  /** Lends a cell for work of our own. An abort ends it. */
  async use<T>(driver: Driver, spec: CellSpec, signal: AbortSignal, work: (cell: Cell) => Promise<T>): Promise<T> {
    return this.hold(this.#start(driver, spec), signal, async (cell) => {
      // Whatever it wrote to must be free by the time this returns.
      return work(cell).finally(() => cell.destroy());
    });
  }

  /** Runs `work` in the cell, then ends it. An abort rejects at once, even while the cell is starting. */
  hold<T>(starting: Promise<Cell>, signal: AbortSignal, work: (cell: Cell) => Promise<T>): Promise<T> {
    const done = starting.then(async (cell) => {
      const listening = addAbortListener(signal, () => this.#discard(cell));
      try {
        signal.throwIfAborted();
        return await work(cell);
      } finally {
        listening[Symbol.dispose]();
        this.#discard(cell);
      }
    });
    return unlessAborted(done, signal);
  }

  /** A cell in which nothing has run. One left from an earlier job is brought up to date. */
  async take(order: Order): Promise<Cell> {
    const [spare] = this.#matching(order);
    if (!spare) return this.#fresh(order);
    this.#forget(spare);
    const cell = await spare.cell;
    const ready = cell && (await this.#update(cell, order, spare.changes).catch(() => null));
    return ready ?? this.#fresh(order);
  }

  stock(order: Order): void {
    while (!this.#closed && this.#matching(order).length < order.driver.spares) {
      const spare: Spare = {
        key: keyOf(order),
        changes: order.changes,
        // Whatever stops a spare stops the fresh cell that stands in for it, and is reported then.
        cell: this.#fresh(order).catch(() => null),
        expiry: setTimeout(() => this.#drop(spare), SPARE_LIFE_MS).unref(),
      };
      this.#spares.add(spare);
      for (const old of [...this.#spares].slice(0, -MOST_SPARES)) this.#drop(old);
    }
  }

  /** Ends the spares of an order that will not be given again. */
  unstock(order: Order): void {
    for (const spare of this.#matching(order)) this.#drop(spare);
  }

  #discard(cell: Cell): void {
    this.#live.delete(cell);
    void this.#track(cell.destroy());
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const spare of this.#spares) this.#forget(spare);
    for (const cell of this.#live) this.#discard(cell);
    while (this.#chores.size > 0) await Promise.allSettled(this.#chores);
  }

  async #fresh(order: Order): Promise<Cell> {
    return this.#update(await this.#start(order.driver, order.spec), order, new Map());
  }

  async #update(cell: Cell, { spec, snapshot, changes }: Order, held: Changes): Promise<Cell> {
    const gone: string[] = [];
    const files: [string, Content][] = [];
    for (const path of held === changes ? [] : new Set([...held.keys(), ...changes.keys()])) {
      const entry = snapshot.files.get(path);
      if (held.has(path) && sameFile(held.get(path), entry)) continue;
      if (entry) files.push([path, contentOf(snapshot, entry)]);
      else gone.push(path);
    }
    try {
      await removeFiles(cell.shell, spec.work, gone);
      // With nothing to send, this proves that the cell still lives.
      await (files.length > 0 ? putFiles(cell.shell, spec.work, files) : cell.shell.ask(':'));
      return cell;
    } catch (error) {
      this.#discard(cell);
      throw error;
    }
  }

  #matching(order: Order): Spare[] {
    const key = keyOf(order);
    return [...this.#spares].filter((spare) => spare.key === key);
  }

  #forget(spare: Spare): void {
    clearTimeout(spare.expiry);
    this.#spares.delete(spare);
  }

  #drop(spare: Spare): void {
    this.#forget(spare);
    void spare.cell.then((cell) => cell && this.#discard(cell));
  }

  #track<T>(chore: Promise<T>): Promise<T> {
    const done = (): boolean => this.#chores.delete(chore);
    this.#chores.add(chore);
    chore.then(done, done);
    return chore;
  }
}

function keyOf({ driver, spec, snapshot }: Order): string {
  return JSON.stringify([driver.id, snapshot.root, spec]);
}

function sameFile(a: FileEntry | null | undefined, b: FileEntry | undefined): boolean {
  return a?.hash === b?.hash && a?.mode === b?.mode;
}
