// Spreads suspicion from the failure along the names that each piece of code uses.
import { linesIn } from '../excerpt.ts';
import type { Definition } from './definitions.ts';
import type { Source, Sources } from './sources.ts';
import { type Place, Symbols } from './symbols.ts';
import { overlap, subjectOf } from './words.ts';

export interface Lead extends Place {
  score: number;
  /** The line that the failure names, if it is in here. */
  line: number | null;
}

const CHAIN = /(\.|::)?(?<![\w$])[A-Za-z_$][\w$]*(?:(?:\??\.#?|::)[A-Za-z_$][\w$]*)*/g;
const CONSTRUCTOR = /^(__init__|__new__|__call__|constructor|setUp|setup_method)$/;
const IMPLICIT = /^__\w+__$/;
const MAX_STEPS = 60;
const MAX_CHAINS = 150;
const LEAST_SCORE = 0.04;
/** What a definition passes on to one that it uses. */
const DECAY = 0.6;

export class Ranking {
  readonly #symbols: Symbols;
  readonly #leads = new Map<Definition, Lead>();
  readonly #followed = new Set<Lead>();
  /** Names after a dot, by the best score of the code that uses them. More are found as more files are read. */
  readonly #members = new Map<string, { score: number; user: Source }>();
  readonly #words: Set<string>;
  readonly #subjects: Set<string>;

  /** Definitions named with `words`, and files about `subjects`, are likelier than others. */
  constructor(sources: Sources, words: Set<string>, subjects: Set<string>) {
    this.#symbols = new Symbols(sources);
    this.#words = words;
    this.#subjects = subjects;
  }

  get leads(): Lead[] {
    return [...this.#leads.values()].sort((a, b) => b.score - a.score);
  }

  add(place: Place, score: number, line: number | null = null): void {
    const lead = this.#leads.get(place.definition) ?? { ...place, score, line };
    this.#leads.set(
      place.definition,
      Object.assign(lead, { score: Math.max(lead.score, score), line: lead.line ?? line }),
    );
  }

  /** Takes up the files that `source` imports, for a test whose names lead nowhere. */
  async importsOf(source: Source): Promise<string[]> {
    const imports = [...source.imports.values()].flat().slice(0, 40);
    return [...new Set((await Promise.all(imports.map((imported) => this.#symbols.filesOf(imported)))).flat())];
  }

  async spread(): Promise<void> {
    for (let step = 0; step < MAX_STEPS; step++) {
      const next = this.leads.find((lead) => !this.#followed.has(lead));
      if (!next || next.score < LEAST_SCORE) return;
      this.#followed.add(next);
      await this.#follow(next);
      for (const [name, { score, user }] of this.#members) {
        const places = this.#symbols.anywhere(name);
        const beside = places.filter(({ source }) => source === user);
        for (const place of places) {
          const rivals = place.source === user ? beside.length : places.length * (beside.length > 0 ? 4 : 1);
          this.#pass(place, score / Math.sqrt(rivals));
        }
      }
    }
  }

  #pass(place: Place, score: number): void {
    const named = overlap(place.definition.name, this.#words);
    const about = this.#subjects.has(subjectOf(place.source.path));
    this.add(place, score * Math.min(0.95, DECAY * (1 + named * 0.6) * (about ? 1.2 : 1)));
  }

  async #follow({ source, definition, score, line }: Lead): Promise<void> {
    const weights = new Map<string, number>();
    for (const [index, text] of linesIn(source.code, definition).entries()) {
      const at = definition.from + index;
      // A failure is caused at its line, or before it.
      const weight = line === null || at === line ? 1 : at < line ? 0.85 : 0.5;
      for (const [chain] of text.slice(0, 400).matchAll(CHAIN))
        weights.set(chain, Math.max(weights.get(chain) ?? 0, weight));
    }
    for (const [chain, weight] of [...weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_CHAINS)) {
      const [head, ...rest] = chain.split(/\??\.#?|::/);
      const { places, members } = head
        ? await this.#symbols.follow(source, [head, ...rest])
        : { places: [], members: rest };
      const siblings =
        head && rest.length === 0
          ? (source.byName.get(head) ?? []).filter(
              ({ parent }) => parent && parent === (definition.parent ?? definition),
            )
          : [];
      for (const place of [...places, ...siblings.map((sibling) => ({ source, definition: sibling }))])
        this.#pass(place, score * weight);
      for (const name of members) {
        if (score * weight > (this.#members.get(name)?.score ?? 0))
          this.#members.set(name, { score: score * weight, user: source });
      }
    }
    // Constructors, operators and set-up run without being named.
    for (const member of definition.members) {
      const share = CONSTRUCTOR.test(member.name)
        ? 1.2
        : IMPLICIT.test(member.name)
          ? 0.4
          : 0.8 / Math.sqrt(definition.members.length + 3);
      this.#pass({ source, definition: member }, score * share);
    }
    for (const member of definition.parent?.members ?? []) {
      if (CONSTRUCTOR.test(member.name)) this.#pass({ source, definition: member }, score * 0.7);
    }
    if (definition.parent) this.add({ source, definition: definition.parent }, score * 0.4);
  }
}
