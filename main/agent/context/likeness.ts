// How much a piece of code, or a path, looks like what the task is about.

import { overlap, subjectOf, wordsOf } from '../../platform/words.ts';
import type { PathIndex } from '../../syntax/modules/path-index.ts';
import { linesIn } from '../excerpt.ts';
import type { Definition } from './definitions.ts';
import type { Source } from './sources.ts';

const MAX_PATH_WORDS = 10;

/** The start of a string that reads as a message: at least two words, up to the first placeholder. */
const MESSAGE = /["'`]([A-Za-z]+ [A-Za-z ]{6,})/;

/** The lines of a file that hold a message which is in `report`. */
export function linesSaying({ code }: Source, report: string): number[] {
  return code.flatMap((line, index) => {
    const message = MESSAGE.exec(line)?.[1]?.trim() ?? '';
    return message.length >= 12 && report.includes(message) ? index + 1 : [];
  });
}

export class Likeness {
  readonly words: Set<string>;
  /** Names in the objective that are surely code: `round_half` is, while `round` may be just a word. */
  readonly symbols: string[];
  readonly #identifiers: Set<string>;

  constructor(objective: string, report: string) {
    const failingTests = report.match(/(?<=^FAIL .*(?:::| > ))[^:>\n]*$|\b[Tt]est\w+/gm) ?? [];
    this.words = wordsOf([objective, ...failingTests.slice(0, 6)].join(' '));
    this.#identifiers = new Set(objective.match(/[\w$]{3,}/g));
    const isCode = (name: string): boolean =>
      /[a-z][A-Z]|_/.test(name) || objective.includes(`${name}(`) || objective.includes(`\`${name}\``);
    this.symbols = [...this.#identifiers].filter(isCode);
  }

  /** From 0 to 1. */
  ofDefinition(source: Source, definition: Definition): number {
    const { name } = definition;
    const isNamed = this.#identifiers.has(name);
    if (this.symbols.includes(name)) return 0.95;
    const body = linesIn(source.lines, definition).slice(0, 60).join(' ').toLowerCase();
    const covered = [...this.words].filter((word) => body.includes(word)).length / (this.words.size + 1);
    return (isNamed ? 0.2 : 0) + 0.3 * overlap(name, this.words) + 0.3 * covered;
  }

  /** From 0 to 1. */
  ofPath(path: string): number {
    return (2 * overlap(subjectOf(path), this.words) + overlap(path, this.words)) / 3;
  }

  /** The paths that have one of the words, the likeliest first. */
  paths(index: PathIndex): string[] {
    const spellings = [...this.words]
      .slice(0, MAX_PATH_WORDS)
      .flatMap((word) => [word, word.charAt(0).toUpperCase() + word.slice(1)]);
    return [...new Set(spellings.flatMap((word) => index.containing(word)))]
      .map((path) => ({ path, score: this.ofPath(path) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ path }) => path);
  }
}
