export class History<State> {
  #past: State[] = [];

  record(state: State): void {
    this.#past.push(state);
  }

  back(current: State): State {
    return this.#past.pop() ?? current;
  }
}
