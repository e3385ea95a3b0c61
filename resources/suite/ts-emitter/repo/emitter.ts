type Listener = () => void;

export class Emitter {
  #listeners: Listener[] = [];

  on(listener: Listener): void {
    this.#listeners.push(listener);
  }

  once(listener: Listener): void {
    const wrapper = () => {
      this.#listeners.splice(this.#listeners.indexOf(wrapper), 1);
      listener();
    };
    this.on(wrapper);
  }

  emit(): void {
    for (const listener of this.#listeners) listener();
  }
}
