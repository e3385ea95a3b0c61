import type { Range } from '../action.ts';
import { type Excerpt, isWhole } from '../excerpt.ts';

/** What a model has been shown of each file. It may replace only what it has seen. */
export class Seen {
  readonly #parts: Map<string, Range[] | 'all'>;

  constructor(parts: Iterable<[string, Range[] | 'all']> = []) {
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

  /** After an edit no ranges are left, and the model is given the benefit of the doubt. */
  covers(path: string, { from, to }: Range): boolean {
    const parts = this.#parts.get(path);
    if (parts === undefined || parts === 'all') return parts === 'all';
    const wasShown = (line: number): boolean => parts.some((part) => part.from <= line && line <= part.to);
    return parts.length === 0 || (wasShown(from) && wasShown(to));
  }

  shown(excerpt: Excerpt): void {
    const before = this.#parts.get(excerpt.path) ?? [];
    if (before === 'all') return;
    const ranges = [...before, ...excerpt.ranges];
    this.#parts.set(excerpt.path, isWhole({ ...excerpt, ranges }) ? 'all' : ranges);
  }

  created(path: string): void {
    this.#parts.set(path, 'all');
  }

  /** The lines have shifted, so the ranges no longer say what was seen. */
  edited(path: string): void {
    if (!this.isAll(path)) this.#parts.set(path, []);
  }

  moved(from: string, to: string): void {
    this.#parts.set(to, this.#parts.get(from) ?? []);
  }
}
