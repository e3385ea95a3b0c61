import type { Definition } from './definitions.ts';
import type { Import } from './languages/language.ts';
import type { Source, Sources } from './sources.ts';
import { overlap, subjectOf, wordsOf } from './words.ts';

export interface Place {
  source: Source;
  definition: Definition;
}

/** What a name stands for: definitions, or modules in which the next name of `a.b.c` is found. */
interface Meaning {
  places: Place[];
  modules: string[];
}

const MAX_IMPORTS = 40;
const NOTHING: Meaning = { places: [], modules: [] };

function isSomething({ places, modules }: Meaning): boolean {
  return places.length + modules.length > 0;
}

/** Follows names through imports and re-exports, reading a file only when a name leads to it. */
export class Symbols {
  readonly #sources: Sources;
  readonly #files = new Map<Import, Promise<string[]>>();
  readonly #meanings = new Map<string, Meaning>();

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  /** The definitions that a chain such as `shop.Cart.total` reaches, and its names that imports cannot explain. */
  async follow(source: Source, chain: string[]): Promise<{ places: Place[]; members: string[] }> {
    // `import a.b` binds the dotted name.
    const bound = chain.findLastIndex((_, index) => source.imports.has(chain.slice(0, index + 1).join('.')));
    let used = Math.max(bound, 0) + 1;
    const head = chain.slice(0, used).join('.');
    let meaning = await this.#inModules([source.path], head);
    const places = [...meaning.places];
    // What comes from a library has no members here.
    if (bound >= 0 && !isSomething(meaning)) return { places, members: [] };
    for (; used < chain.length && meaning.modules.length > 0; used++) {
      meaning = await this.#inModules(meaning.modules, chain[used] ?? '');
      if (!isSomething(meaning)) break;
      places.push(...meaning.places);
    }
    return { places, members: chain.slice(used) };
  }

  /** Every definition of a name in the files read so far. */
  anywhere(name: string): Place[] {
    return [...this.#sources.loaded.values()].flatMap((source) =>
      (source.byName.get(name) ?? []).map((definition) => ({ source, definition })),
    );
  }

  /** The files that a file imports, for when its names lead nowhere. */
  async importedBy(source: Source): Promise<string[]> {
    const imports = [...source.imports.values()].flat().slice(0, MAX_IMPORTS);
    return (await Promise.all(imports.map((imported) => this.#filesOf(imported)))).flat();
  }

  #filesOf(imported: Import): Promise<string[]> {
    const files = this.#files.get(imported) ?? imported.files();
    this.#files.set(imported, files);
    return files;
  }

  /** In the first of the files that has it. Those named like it are tried first, which spares most reads. */
  async #inModules(paths: string[], name: string, visited = new Set<string>()): Promise<Meaning> {
    const words = wordsOf(name);
    const isUnread = (path: string): boolean => !this.#sources.loaded.has(path);
    const promise = (path: string): number =>
      !isUnread(path) ? 3 : subjectOf(path) === name ? 2 : overlap(subjectOf(path), words);
    const fresh = paths.filter((path) => visited.size < visited.add(`${path}\0${name}`).size);
    const ranked =
      fresh.length > 1
        ? fresh
            .map((path) => ({ path, rank: promise(path) }))
            .sort((a, b) => b.rank - a.rank)
            .map(({ path }) => path)
        : fresh;
    for (const path of ranked) {
      const source = await this.#sources.open(path);
      const meaning = source ? await this.#inFile(source, name, visited) : NOTHING;
      if (isSomething(meaning)) return meaning;
    }
    return NOTHING;
  }

  async #inFile(source: Source, name: string, visited: Set<string>): Promise<Meaning> {
    const key = `${source.path}\0${name}`;
    const known = this.#meanings.get(key);
    if (known) return known;
    const own = (source.byName.get(name) ?? []).filter(({ parent }) => !parent);
    const meaning: Meaning = { places: own.map((definition) => ({ source, definition })), modules: [] };
    for (const imported of source.imports.get(name) ?? []) {
      if (imported.name !== null && meaning.places.length > 0) continue;
      const files = await this.#filesOf(imported);
      const found =
        imported.name === null ? { places: [], modules: files } : await this.#inModules(files, imported.name, visited);
      meaning.places.push(...found.places);
      meaning.modules.push(...found.modules);
    }
    if (isSomething(meaning)) this.#meanings.set(key, meaning);
    if (isSomething(meaning) || source.imports.has(name)) return meaning;
    const starred = await Promise.all((source.imports.get('*') ?? []).map((imported) => this.#filesOf(imported)));
    return starred.length > 0 ? this.#inModules(starred.flat(), name, visited) : NOTHING;
  }
}
