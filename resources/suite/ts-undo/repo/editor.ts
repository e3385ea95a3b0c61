import { History } from './history.ts';

export class Editor {
  text = '';
  #history = new History<string>();

  type(more: string): this {
    this.#history.record(this.text);
    this.text += more;
    return this;
  }

  undo(): this {
    this.text = this.#history.back(this.text);
    return this;
  }
}
