import type { Range } from '../action.ts';
import { indentOf } from '../edit/indent.ts';
import type { Language } from './languages/language.ts';

/** A function, class, constant or test. One with members ends where the first of them begins. */
export interface Definition extends Range {
  name: string;
  parent: Definition | null;
  members: Definition[];
}

/** A longer function that is mostly other functions is split into them. */
const MAX_WHOLE_LINES = 60;
/** Longer lines are generated, and would make patterns slow. */
const MAX_LINE_LENGTH = 300;
const GROUPS = /^\s*(?:[\w.]+ (?:= )?)*(?:class|impl|trait|module|describe)\b/;
const CONTINUES = /^(?:[)\]{}>]|where\b|end\b)/;

/** Lines that belong to no definition, treated as a nameless one. */
export function stretch(from: number, to: number, lines: string[]): Definition {
  return { name: '', from: Math.max(1, from), to: Math.min(lines.length, to), parent: null, members: [] };
}

function nameIn(line: string, language: Language): string | null {
  for (const pattern of line.length > MAX_LINE_LENGTH ? [] : language.definitions) {
    const name = pattern.exec(line)?.slice(1).find(Boolean);
    if (name) return name === 'exports' ? 'default' : name;
  }
  return null;
}

function lengthOf({ from, to }: Range): number {
  return to - from + 1;
}

function flatten(definition: Definition, lines: string[]): Definition[] {
  const [first] = definition.members;
  const inMembers = definition.members.reduce((sum, member) => sum + lengthOf(member), 0);
  const isWrapper = lengthOf(definition) > MAX_WHOLE_LINES && inMembers > lengthOf(definition) * 0.6;
  if (first && (isWrapper || GROUPS.test(lines[definition.from - 1] ?? ''))) definition.to = first.from - 1;
  else definition.members = [];
  return [definition, ...definition.members.flatMap((member) => flatten(member, lines))];
}

export function withoutComments(lines: string[], { comments }: Language): string[] {
  return lines
    .join('\n')
    .replace(comments, (text) => text.replace(/[^\n]+/g, ''))
    .split('\n');
}

/** Finds definitions, in order, in lines whose comments are blanked. Indentation tells where each ends. */
export function definitionsIn(lines: string[], language: Language): Definition[] {
  const top: Definition[] = [];
  const open: { definition: Definition; indent: number; inBraces: boolean }[] = [];
  for (const [index, line] of lines.entries()) {
    const code = line.trim();
    if (!code) continue;
    const [indent, name] = [indentOf(line).length, nameIn(line, language)];
    for (let last = open.at(-1); last && indent <= last.indent; last = open.at(-1)) {
      const continues = indent === last.indent && CONTINUES.test(code);
      if (continues) last.inBraces = code.endsWith('{');
      // Before the closing brace, a line at the margin is a label or part of a string.
      if (continues || (last.inBraces && !name)) break;
      open.pop();
    }
    for (const { definition } of open) definition.to = index + 1;
    if (!name) continue;
    const parent = open.at(-1)?.definition ?? null;
    const definition = { name, from: index + 1, to: index + 1, parent, members: [] };
    (parent?.members ?? top).push(definition);
    open.push({ definition, indent, inBraces: code.endsWith('{') });
  }
  const isOverload = ({ name, to }: Definition, next?: Definition): boolean =>
    name === next?.name && /(\.{3}|;)\s*$/.test(lines[to - 1] ?? '');
  return top
    .flatMap((definition) => flatten(definition, lines))
    .filter((definition, index, all) => !isOverload(definition, all[index + 1]));
}
