import type { Range } from '../action.ts';
import { type Excerpt, isWhole, mergeRanges } from '../excerpt.ts';

/** So few lines between two excerpts are the blank ones between definitions. */
const GAP = 2;

/** What a model has been shown. It may replace only what it has seen. */
export class Seen {
  #parts = new Map<string, Range[] | 'all'>();
  /** Files whose lines the model's own edit has moved, where it is given the benefit of the doubt. */
  #shifted = new Set<string>();
  /** The last answer to each look. */
  #answers = new Map<string, string>();

  get paths(): string[] {
    return [...this.#parts.keys()];
  }

  copy(): Seen {
    const copy = new Seen();
    [copy.#parts, copy.#shifted, copy.#answers] = [
      new Map(this.#parts),
      new Set(this.#shifted),
      new Map(this.#answers),
    ];
    return copy;
  }

  isAll(path: string): boolean {
    return this.#parts.get(path) === 'all';
  }

  covers(path: string, { from, to }: Range): boolean {
    const parts = this.#parts.get(path) ?? [];
    if (parts === 'all' || this.#shifted.has(path)) return true;
    return mergeRanges(parts, GAP).some((part) => part.from <= from && to <= part.to);
  }

  /** Models shorten the path of a file that they were shown to its name. Null unless one file is meant. */
  endingIn(name: string): string | null {
    const [only, ...others] = this.paths.filter((path) => path.endsWith(`/${name}`));
    return only && others.length === 0 ? only : null;
  }

  shown(excerpt: Excerpt): void {
    const before = this.#parts.get(excerpt.path) ?? [];
    if (before === 'all') return;
    const ranges = [...before, ...excerpt.ranges];
    this.#parts.set(excerpt.path, isWhole({ ...excerpt, ranges }) ? 'all' : ranges);
  }

  /** Records the answer to a look, and tells whether it is the one that was given last time. */
  answered(look: string, answer: string): boolean {
    const isSame = this.#answers.get(look) === answer;
    this.#answers.set(look, answer);
    return isSame;
  }

  created(path: string): void {
    this.#parts.set(path, 'all');
  }

  edited(path: string): void {
    if (this.isAll(path)) return;
    this.#parts.set(path, []);
    this.#shifted.add(path);
  }

  /** Something other than the model's own text has changed the file. */
  outdated(path: string): void {
    if (this.#parts.has(path)) this.#parts.set(path, []);
    this.#shifted.delete(path);
  }

  moved(from: string, to: string): void {
    this.#parts.set(to, this.#parts.get(from) ?? []);
    if (this.#shifted.has(from)) this.#shifted.add(to);
  }
}
