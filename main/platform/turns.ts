/** Runs each piece of work only after the one before it under the same key has ended, however that ended. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  /** Those under which work runs or waits. */
  get keys(): string[] {
    return [...this.#last.keys()];
  }

  take<T>(work: () => Promise<T>, key = ''): Promise<T> {
    const turn = (this.#last.get(key) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#last.get(key) === turn) this.#last.delete(key);
    });
    this.#last.set(key, turn);
    return turn;
  }
}
