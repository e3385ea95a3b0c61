// Puts whole definitions, as a small model writes them in a code block, in the place of their namesakes in a file.
import { type Range, Refusal } from '../action.ts';
import { withoutComments } from '../context/definitions.ts';
import type { Language } from '../context/languages/language.ts';
import { findElision } from './elision.ts';
import { type Whole, wholesIn } from './wholes.ts';

const IMPORT = /^(?:import|from|use) .*[^({,\\\s]\s*$/;
const DOCSTRING = /^(.*:\n)(\s*("""|''')[\s\S]*?\3\n)/;

/** `text` takes the place of the range, which for an insertion ends before it begins. */
interface Change extends Range {
  text: string;
}

interface Pair {
  old: Whole;
  next: Whole;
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

function insertionBelow({ to }: Pick<Range, 'to'>, text: string): Change {
  return { from: to + 1, to, text };
}

/** The code's definitions that differ from the file's, and those that the file lacks. */
function compare(ours: Whole[], theirs: Whole[]): { pairs: Pair[]; unknown: Whole[] } {
  const [pairs, unknown]: [Pair[], Whole[]] = [[], []];
  let taken = 0;
  for (const next of theirs) {
    if (next.from <= taken) continue;
    const old = namesakeOf(next, ours);
    // A class is changed member by member, since a model leaves out those that stay.
    if (old?.isGroup) continue;
    taken = next.to;
    const text = withDocstring(next.text, old?.text ?? '');
    if (!old) unknown.push(next);
    // All of a definition, or only its first lines, is a quotation.
    else if (!`${squeezed(old.text)}\n`.startsWith(`${squeezed(text)}\n`)) pairs.push({ old, next: { ...next, text } });
  }
  return { pairs, unknown };
}

function replacement({ old, next }: Pair, index: number, pairs: Pair[]): Change {
  if (pairs.findIndex((pair) => pair.old === old) < index) throw new Refusal(`Send only one version of ${old.name}.`);
  const elision = findElision(old.text, next.text);
  if (elision) throw new Refusal(`"${elision}" leaves code out. Write ${old.name} in full.`);
  return { from: old.from, to: old.to, text: indented(next.text, old.margin) };
}

/** New members, and the new definitions that those or the changed ones use, however indirectly. */
function neededBy(changed: Whole[], unknown: Whole[]): Whole[] {
  const used = new Set(changed.flatMap(({ text }) => wordsOf(text)));
  const needed = unknown.filter(({ name, parent }) => parent !== null || used.has(name));
  if (needed.length === 0) return [];
  const further = neededBy(
    needed,
    unknown.filter((whole) => !needed.includes(whole)),
  );
  return unknown.filter((whole) => needed.includes(whole) || further.includes(whole));
}

/** A member goes at the end of its class, and a helper above the first changed definition. */
function addition(lines: string[], ours: Whole[], first: Pair | undefined, { text, margin, parent }: Whole): Change[] {
  const sibling = ours.findLast((whole) => parent !== null && whole.parent === parent);
  if (sibling) return [insertionBelow(sibling, `\n${indented(text, sibling.margin)}`)];
  if (!first) return [];
  const outermost = ours.findLast((whole) => whole.from <= first.old.from && whole.parent === null) ?? first.old;
  const anchor = margin === first.next.margin ? first.old : outermost;
  return [insertionAbove(lines, anchor, `${indented(text, anchor.margin)}\n`)];
}

/** The code's imports of `missing` words go below the file's own, or above its first definition. */
function newImports(lines: string[], first: Whole, code: string[], missing: Set<string>): Change {
  const wanted = code.filter(
    (line) =>
      IMPORT.test(line) &&
      wordsOf(line)
        .slice(1)
        .some((word) => missing.has(word)),
  );
  const text = wanted.map((line) => `${line}\n`).join('');
  const to = lines.slice(0, first.from).findLastIndex((line) => IMPORT.test(line)) + 1;
  return to > 0 ? insertionBelow({ to }, text) : insertionAbove(lines, first, text && `${text}\n`);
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
  const ours = wholesIn(lines, language);
  const { pairs, unknown } = compare(ours, wholesIn(code, language));
  const needed = neededBy(
    pairs.map(({ next }) => next),
    unknown,
  );
  const replaced = pairs.map(replacement);
  const changes = [...needed.flatMap((whole) => addition(lines, ours, pairs[0], whole)), ...replaced];
  if (!ours[0] || changes.length === 0) return null;

  const known = new Set(wordsOf(withoutComments(lines, language).join('\n')));
  const missing = new Set(changes.flatMap(({ text }) => wordsOf(text)).filter((word) => !known.has(word)));
  const inOrder = [newImports(lines, ours[0], code, missing), ...changes].sort((a, b) => a.from - b.from);
  const result = lines.map((line) => `${line}\n`);
  for (const { from, to, text } of inOrder.reverse()) result.splice(from - 1, to - from + 1, text);
  return { text: result.join(''), replaced };
}
