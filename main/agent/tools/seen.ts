import type { Range } from '../action.ts';
import { type Excerpt, isWhole } from '../excerpt.ts';

/** After the model's own edit, ranges no longer say what it saw, and it is given the benefit of the doubt. */
type Parts = Range[] | 'all' | 'shifted';

/** What a model has been shown of each file. It may replace only what it has seen. */
export class Seen {
  readonly #parts: Map<string, Parts>;

  constructor(parts: Iterable<[string, Parts]> = []) {
    this.#parts = new Map(parts);
  }

  get paths(): string[] {
    return [...this.#parts.keys()];
  }

  copy(): Seen {
    return new Seen(this.#parts);
  }

  isAll(path: string): boolean {
    return this.#parts.get(path) === 'all';
  }

  covers(path: string, { from, to }: Range): boolean {
    const parts = this.#parts.get(path);
    if (!Array.isArray(parts)) return parts !== undefined;
    const wasShown = (line: number): boolean => parts.some((part) => part.from <= line && line <= part.to);
    return wasShown(from) && wasShown(to);
  }

  shown(excerpt: Excerpt): void {
    const before = this.#parts.get(excerpt.path) ?? [];
    if (before === 'all') return;
    const ranges = [...(before === 'shifted' ? [] : before), ...excerpt.ranges];
    this.#parts.set(excerpt.path, isWhole({ ...excerpt, ranges }) ? 'all' : ranges);
  }

  whole(path: string): void {
    this.#parts.set(path, 'all');
  }

  edited(path: string): void {
    if (!this.isAll(path)) this.#parts.set(path, 'shifted');
  }

  /** Something other than the model's own text has changed the file. */
  outdated(path: string): void {
    if (this.#parts.has(path)) this.#parts.set(path, []);
  }

  moved(from: string, to: string): void {
    this.#parts.set(to, this.#parts.get(from) ?? []);
  }
}
