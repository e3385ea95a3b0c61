import type { Outline } from '../../syntax/outline.ts';
import type { Range } from '../action.ts';
import { type Definition, definitionsIn } from '../context/definitions.ts';
import { linesIn } from '../excerpt.ts';
import { indentOf } from './indent.ts';

/** A definition with all of its lines, its members' too. */
export interface Whole extends Range {
  name: string;
  /** Its class, `impl` or receiver. */
  owner: string | null;
  isGroup: boolean;
  kind: Definition['kind'];
  /** The last line before its decorators and the comments right above them. */
  above: number;
  /** The last line before its first member. */
  headTo: number;
  /** These two are without the margin. The decorators stand above `from`. */
  text: string;
  decorators: string;
  margin: string;
  /** Lines of a string that stand left of the margin, and must stay there. */
  outdented: string[];
}

/** A class up to its first member. */
export function headOf(whole: Whole): Whole {
  const lines = whole.text.split('\n').slice(0, whole.headTo - whole.from + 1);
  return { ...whole, to: whole.headTo, text: `${lines.join('\n')}\n` };
}

export function wholesIn(lines: string[], { entries, code, isComment }: Outline): Whole[] {
  const endOf = ({ to, members }: Definition): number => Math.max(to, ...members.map(endOf));
  const nameOf = ({ name, title }: Definition): string => title ?? name;
  const lastAbove = ({ top }: Definition, isSkipped: (line: number) => boolean): number => {
    let line = top - 1;
    while (line > 0 && isSkipped(line)) line--;
    return line;
  };
  const isIdle = (line: number): boolean => isComment(line) || !lines[line - 1]?.trim();
  const marginAt = (line: number): string => indentOf(lines[line - 1] ?? '');
  // An indented value is part of a group or of a script.
  const replaceable = entries.filter(({ kind, from }) => kind !== 'value' || !marginAt(from));
  return definitionsIn(replaceable, code).map((definition) => {
    const { top, from, parent, members } = definition;
    const margin = marginAt(from);
    const isInside = (line: string): boolean => !line.trim() || indentOf(line).length > margin.length;
    // A closing docstring or comment was blanked, and is part of it all the same.
    let to = endOf(definition);
    for (let at = to; at < lines.length && isInside(lines[at] ?? ''); at++) if (lines[at]?.trim()) to = at + 1;
    const textOf = (range: Range): string =>
      linesIn(lines, range)
        .map((line) => `${line.startsWith(margin) ? line.slice(margin.length) : line}\n`)
        .join('');
    return {
      name: nameOf(definition),
      from,
      to,
      owner: parent ? nameOf(parent) : (definition.owner ?? null),
      isGroup: members.length > 0,
      kind: definition.kind,
      above: lastAbove(definition, isComment),
      headTo: members[0] ? lastAbove(members[0], isIdle) : to,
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
