import type { Range } from '../action.ts';
import { type Definition, definitionsIn, withoutComments } from '../context/definitions.ts';
import type { Language } from '../context/languages/language.ts';
import { linesIn } from '../excerpt.ts';
import { indentOf } from './indent.ts';

const DECORATOR = /^\s*(?:@|#\[)/;
const GO_RECEIVER = /^func \((?:\w+ )?\*?(\w+)/;
const RUST_IMPL = /^(?:unsafe +)?impl\b(?:.*?(\w+)(?:<.*>)? for )?/;

/** A definition with all of its lines, its members' too. */
export interface Whole extends Range {
  name: string;
  /** Its class, `impl` or receiver. */
  owner: string | null;
  isGroup: boolean;
  /** The last line before its first member. */
  headTo: number;
  /** These two are without the margin. The decorators stand above `from`. */
  text: string;
  decorators: string;
  margin: string;
  /** Lines of a string that stand left of the margin, and must stay there. */
  outdented: string[];
}

/** Past the blank lines, decorators and comments that belong to what begins at `from`. */
export function lastCodeAbove(lines: string[], from: number, skipped = /^\s*(?:@|#|\/[/*]|\*|$)/): number {
  let line = from - 1;
  while (line > 0 && skipped.test(lines[line - 1] ?? '')) line--;
  return line;
}

/** A class up to its first member. */
export function headOf(whole: Whole): Whole {
  const lines = whole.text.split('\n').slice(0, whole.headTo - whole.from + 1);
  return { ...whole, to: whole.headTo, text: `${lines.join('\n')}\n` };
}

export function wholesIn(lines: string[], language: Language): Whole[] {
  const endOf = ({ to, members }: Definition): number => Math.max(to, ...members.map(endOf));
  const nameOf = ({ name, from }: Definition): string => {
    const impl = RUST_IMPL.exec(lines[from - 1] ?? '');
    return impl ? `impl ${impl[1] ? `${impl[1]} for ` : ''}${name}` : name;
  };
  const definitions = [...language.definitions, ...(language.types ?? [])];
  return definitionsIn(withoutComments(lines, language), { ...language, definitions }).map((definition) => {
    const { from, parent, members } = definition;
    const heading = lines[from - 1] ?? '';
    const margin = indentOf(heading);
    const isInside = (line: string): boolean => !line.trim() || indentOf(line).length > margin.length;
    // A closing docstring or comment was blanked, and is part of it all the same.
    let to = endOf(definition);
    for (let at = to; at < lines.length && isInside(lines[at] ?? ''); at++) if (lines[at]?.trim()) to = at + 1;
    let top = from;
    while (DECORATOR.test(lines[top - 2] ?? '')) top--;
    const textOf = (range: Range): string =>
      linesIn(lines, range)
        .map((line) => `${line.startsWith(margin) ? line.slice(margin.length) : line}\n`)
        .join('');
    return {
      name: nameOf(definition),
      from,
      to,
      owner: parent ? nameOf(parent) : (GO_RECEIVER.exec(heading)?.[1] ?? null),
      isGroup: members.length > 0,
      headTo: members[0] ? lastCodeAbove(lines, members[0].from) : to,
      text: textOf({ from, to }),
      decorators: textOf({ from: top, to: from - 1 }),
      margin,
      outdented: linesIn(lines, { from, to }).filter((line) => !line.startsWith(margin)),
    };
  });
}

/** `whole` with its decorators, at the margin of `neighbour`, and in tabs or spaces as that is. */
export function indentedLike(whole: Whole, neighbour: Whole): string {
  const [theirs = '', ours = ''] = [whole, neighbour].map(({ text }) => /^[ \t]+(?=\S)/m.exec(text)?.[0]);
  const converts = theirs !== '' && ours !== '' && theirs[0] !== ours[0];
  const [fixed, known] = [new Set([...whole.outdented, ...neighbour.outdented]), new Set(neighbour.text.split('\n'))];
  return (whole.decorators + whole.text).replace(/^.+/gm, (line) => {
    if (fixed.has(line)) return line;
    const indent = indentOf(line);
    const own = converts && !known.has(line) ? indent.replaceAll(theirs, ours) : indent;
    return neighbour.margin + own + line.slice(indent.length);
  });
}
