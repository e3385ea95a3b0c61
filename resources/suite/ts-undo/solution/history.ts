export class History<State> {
  #past: State[] = [];
  #future: State[] = [];

  record(state: State): void {
    this.#past.push(state);
    this.#future = [];
  }

  back(current: State): State {
    if (this.#past.length > 0) this.#future.push(current);
    return this.#past.pop() ?? current;
  }

  forward(current: State): State {
    if (this.#future.length > 0) this.#past.push(current);
    return this.#future.pop() ?? current;
  }
}
