import type { Range } from '../action.ts';
import { type Definition, definitionsIn, withoutComments } from '../context/definitions.ts';
import type { Language } from '../context/languages/language.ts';
import { linesIn } from '../excerpt.ts';
import { indentOf } from './indent.ts';

/** A definition with all of its lines, its members' too. */
export interface Whole extends Range {
  name: string;
  parent: string | null;
  isGroup: boolean;
  /** Without the margin. */
  text: string;
  margin: string;
}

export function wholesIn(lines: string[], language: Language): Whole[] {
  const endOf = ({ to, members }: Definition): number => Math.max(to, ...members.map(endOf));
  return definitionsIn(withoutComments(lines, language), language).map((definition) => {
    const { name, from, parent, members } = definition;
    const margin = indentOf(lines[from - 1] ?? '');
    let to = endOf(definition);
    // A closing docstring or comment was blanked, and is part of it all the same.
    for (
      let at = to;
      at < lines.length && (!lines[at]?.trim() || indentOf(lines[at] ?? '').length > margin.length);
      at++
    ) {
      if (lines[at]?.trim()) to = at + 1;
    }
    const own = linesIn(lines, { from, to }).map((line) =>
      line.startsWith(margin) ? line.slice(margin.length) : line,
    );
    return {
      name,
      from,
      to,
      parent: parent?.name ?? null,
      isGroup: members.length > 0,
      text: `${own.join('\n')}\n`,
      margin,
    };
  });
}
