// Puts whole definitions, as a small model writes them in a code block, in the place of their namesakes in a file.
import { type Range, Refusal } from '../action.ts';
import { type Definition, definitionsIn, withoutComments } from '../context/definitions.ts';
import type { Language } from '../context/languages/language.ts';
import { linesIn } from '../excerpt.ts';
import { findElision } from './elision.ts';
import { indentOf } from './indent.ts';

const IMPORT = /^(?:import|from|use) .*[^({,\\\s]\s*$/;
const DOCSTRING = /^(.*:\n)(\s*("""|''')[\s\S]*?\3\n)/;

/** A definition with all of its lines, its members' too. */
interface Whole extends Range {
  name: string;
  parent: string | null;
  isGroup: boolean;
  /** Without the margin. */
  text: string;
  margin: string;
}

/** `text` takes the place of the range, which for an insertion ends before it begins. */
interface Change extends Range {
  text: string;
}

function wholesIn(lines: string[], language: Language): Whole[] {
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

const squeezed = (text: string): string => text.replace(/\s+$/gm, '');
const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];
const indented = (text: string, margin: string): string => text.replace(/^(?=.)/gm, margin);

/** Small models drop the docstring as a habit, not as a decision. */
function withDocstring(text: string, old: string): string {
  const docstring = DOCSTRING.exec(old)?.[2];
  return docstring && !DOCSTRING.test(text) ? text.replace(/^.*:\n/, (heading) => heading + docstring) : text;
}

/** A method may come without its class. */
function namesakeOf({ name, parent }: Whole, ours: Whole[]): Whole | undefined {
  const named = ours.filter((whole) => whole.name === name);
  const alike = named.filter((whole) => whole.parent === parent);
  const [found, ...others] = alike.length > 0 || parent !== null ? alike : named;
  if (others.length > 0) throw new Refusal(`The file defines ${name} more than once, so it is unclear which is meant.`);
  return found;
}

/** Above a definition's decorators and comments. */
function insertionAbove(lines: string[], { from }: Range, text: string): Change {
  const at = lines.slice(0, from - 1).findLastIndex((line) => !/^\s*(?:@|#|\/[/*]|\*)/.test(line)) + 2;
  return { from: at, to: at - 1, text };
}

/**
 * The file with the code's definitions in it, and the ranges that they replaced; null when the code changes none.
 * Of the code's other parts, only the imports and definitions that those use are taken: the rest is its usage example.
 */
export function splice(
  lines: string[],
  code: string[],
  language: Language,
): { text: string; replaced: Range[] } | null {
  const [ours, theirs] = [wholesIn(lines, language), wholesIn(code, language)];
  const pairs: { old: Whole; next: Whole }[] = [];
  const unknown: Whole[] = [];
  let taken = 0;
  for (const next of theirs) {
    if (next.from <= taken) continue;
    const old = namesakeOf(next, ours);
    // A class is changed member by member, since a model leaves out those that stay.
    if (old?.isGroup) continue;
    taken = next.to;
    if (!old) unknown.push(next);
    else if (squeezed(withDocstring(next.text, old.text)) !== squeezed(old.text)) pairs.push({ old, next });
  }

  const changes = pairs.map(({ old, next }, index): Change => {
    if (pairs.findIndex((pair) => pair.old === old) < index) throw new Refusal(`Send only one version of ${old.name}.`);
    const elision = findElision(old.text, next.text);
    if (elision) throw new Refusal(`"${elision}" leaves code out. Write ${old.name} in full.`);
    return { from: old.from, to: old.to, text: indented(withDocstring(next.text, old.text), old.margin) };
  });
  const used = new Set(pairs.flatMap(({ next }) => wordsOf(next.text)));
  const isUsed = ({ name, parent }: Whole): boolean => parent !== null || used.has(name);
  for (const _ of unknown)
    for (const word of unknown.filter(isUsed).flatMap(({ text }) => wordsOf(text))) used.add(word);
  const additions = unknown.filter(isUsed).flatMap(({ text, margin, parent }): Change[] => {
    const sibling = ours.findLast((whole) => parent !== null && whole.parent === parent);
    if (sibling) return [{ from: sibling.to + 1, to: sibling.to, text: `\n${indented(text, sibling.margin)}` }];
    const [user] = pairs;
    if (!user) return [];
    const outermost = ours.findLast((whole) => whole.from <= user.old.from && whole.parent === null) ?? user.old;
    const anchor = margin === user.next.margin ? user.old : outermost;
    return [insertionAbove(lines, anchor, `${indented(text, anchor.margin)}\n`)];
  });
  const [first] = ours;
  if (!first || changes.length + additions.length === 0) return null;

  const known = new Set(wordsOf(withoutComments(lines, language).join('\n')));
  const isWanted = (line: string): boolean =>
    wordsOf(line)
      .slice(1)
      .some((word) => used.has(word) && !known.has(word));
  const imports = code.filter((line) => IMPORT.test(line) && isWanted(line)).map((line) => `${line}\n`);
  const lastImport = lines.slice(0, first.from).findLastIndex((line) => IMPORT.test(line));
  const heading =
    lastImport < 0
      ? insertionAbove(lines, first, imports.length > 0 ? `${imports.join('')}\n` : '')
      : { from: lastImport + 2, to: lastImport + 1, text: imports.join('') };

  const result = lines.map((line) => `${line}\n`);
  for (const { from, to, text } of [heading, ...additions, ...changes].sort((a, b) => a.from - b.from).reverse()) {
    result.splice(from - 1, to - from + 1, text);
  }
  return { text: result.join(''), replaced: changes };
}
