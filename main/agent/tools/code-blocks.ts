// What a code block means: a new file, a whole file, some of a file's definitions, or nothing, as a quotation does.

import { type Outliner, outlinerOf } from '../../syntax/outline.ts';
import { type CodeBlock, type Range, Refusal } from '../action.ts';
import { withDroppedImports } from '../edit/imports.ts';
import { splice } from '../edit/splice.ts';
import { changesMore, isQuotation, standsForFile } from '../edit/whole-file.ts';
import { wholesIn } from '../edit/wholes.ts';
import { linesOf } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';
import { NAME_THE_FILE, openText } from './paths.ts';
import type { Seen } from './seen.ts';

const DROPS_CODE =
  'That is neither the whole file nor whole definitions. Write those, or edit only the lines that change.';

export interface Setting {
  workspace: Workspace;
  /** The files as they were before this reply, which is what it would quote. */
  before: Workspace;
  seen: Seen;
  isWritable(path: string): Promise<boolean>;
  /** The words of the task and its failure. A new definition of another name is only an illustration. */
  asked: Set<string>;
}

interface File {
  path: string;
  lines: string[];
  outline: Outliner | null;
}

interface Change {
  path: string;
  text: string;
  /** The definitions that it replaces; null for the whole file. */
  replaced: Range[] | null;
}

async function linesAt(workspace: Workspace, path: string): Promise<string[]> {
  return workspace.has(path) ? linesOf((await openText(workspace, path)).bytes) : [];
}

function changeTo(
  { path, lines, outline }: File,
  block: CodeBlock,
  seen: Seen,
  isAsked: (name: string) => boolean,
): Change | null {
  const { code, isLabelled } = block;
  // A first line that names the file was taken for a heading, but the file may have it too.
  const heading = lines[0]?.endsWith(` ${path}`) && code[0] !== lines[0] ? lines.slice(0, 1) : [];
  const written = [...heading, ...code];
  const all = outline ? withDroppedImports(lines, outline(lines), written) : written;
  const asFile = (): Change | null =>
    seen.isAll(path) && standsForFile(lines, all, outline)
      ? { path, text: `${all.join('\n')}\n`, replaced: null }
      : null;
  const asDefinitions = (): Change | null => {
    const spliced = outline && splice(lines, code, outline, (name) => isLabelled || isAsked(name));
    return spliced && { path, ...spliced };
  };
  const file = asFile();
  if (file && isLabelled) return file;
  // Definitions leave a usage example out, but also what a whole file changes between them.
  const definitions = asDefinitions();
  return file && (!definitions || changesMore(lines, all, definitions.text)) ? file : definitions;
}

/** The one file that the block changes, with its new text. Null when it changes none. */
export async function placeCode(block: CodeBlock, setting: Setting): Promise<Change | null> {
  const { workspace, before, seen } = setting;
  const known = [...new Set([...seen.paths, block.path ?? []].flat())].filter((path) => workspace.has(path));
  const files = await Promise.all(
    known.map(async (path) => ({ path, lines: await linesAt(workspace, path), outline: await outlinerOf(path) })),
  );
  const namesIn = ({ lines, outline }: File): string[] =>
    outline ? wholesIn(lines, outline(lines)).map(({ name }) => name) : [];
  const defined = new Set(files.flatMap(namesIn));
  const isAsked = (name: string): boolean => setting.asked.has(name) && !defined.has(name);

  const changes: Change[] = [];
  for (const file of files.filter(({ path }) => path === (block.path ?? path))) {
    const { path, lines } = file;
    if (isQuotation(lines, block.code) || isQuotation(await linesAt(before, path), block.code)) return null;
    if (block.path === null && !(await setting.isWritable(path))) continue;
    const change = changeTo(file, block, seen, isAsked);
    if (change) changes.push(change);
  }
  // A definition that is only added would fit any file.
  const replacing = changes.filter(({ replaced }) => replaced?.length !== 0);
  const [change, ...others] = replacing.length > 0 ? replacing : changes;
  if (others.length > 0) throw new Refusal(NAME_THE_FILE);
  if (!change && block.isLabelled) throw new Refusal(DROPS_CODE);
  if (change?.replaced?.some((range) => !seen.covers(change.path, range))) {
    throw new Refusal('You have not seen all of that definition. Edit only the lines that change.');
  }
  return change ?? null;
}
