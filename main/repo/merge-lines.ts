import { blocksOf } from './blocks.ts';
import { conflict } from './candidates.ts';
import { editsBetween, endingOf, withEnding } from './lines.ts';
import { mergeFile, type Sides } from './merge-file.ts';
import { type Line, settle } from './neighbours.ts';

/** Lines are equal only if they have the same text in the same block. */
function tiedToBlocks({ base, ours, theirs }: Sides<string[]>): Sides<Line[]> {
  const blocks = blocksOf([base, ours, theirs]);
  const known = new Map<string, Line>();
  const tie = (texts: string[], version: number): Line[] =>
    texts.map((text, index) => {
      const block = blocks[version]?.[index] ?? 0;
      const key = `${block} ${text}`;
      if (!known.has(key)) known.set(key, { text, block });
      return known.get(key) as Line;
    });
  return { base: tie(base, 0), ours: tie(ours, 1), theirs: tie(theirs, 2) };
}

/** The number in `theirs` of the line at this index of a merge. */
function lineIn(theirs: string[], merged: string[], index: number): number {
  const before = editsBetween(merged, theirs).filter(({ end }) => end <= index);
  const shift = before.reduce((sum, { start, end, lines }) => sum + lines.length - (end - start), 0);
  return Math.max(1, Math.min(index + shift + 1, theirs.length));
}

async function mergeByBlock(path: string, sides: Sides<string[]>): Promise<string[]> {
  const merged: string[] = [];
  let clash = -1;
  for (const part of await mergeFile(tiedToBlocks(sides))) {
    const settled = Array.isArray(part) ? part : settle(part);
    if (!settled && clash < 0) clash = merged.length;
    for (const { text } of settled ?? (part as Sides<Line[]>).theirs) merged.push(text);
  }
  // A last line with no line ending must stay the last.
  if (clash < 0) clash = merged.slice(0, -1).findIndex((text) => !text.endsWith('\n'));
  if (clash >= 0) throw conflict(path, `has since changed at line ${lineIn(sides.theirs, merged, clash)}`);
  return merged;
}

/**
 * What `base` to `ours` did, done to `theirs`. Going by text alone, git can take a function's copy for the function, so
 * it is given each line with its block. Should it also merge the bare text, the results must agree. Throws `conflict`.
 */
export async function mergeLines(path: string, sides: Sides<string[]>): Promise<string[]> {
  const { base, ours, theirs } = sides;
  // A commit, or a file before an editor saved it, may differ from the working tree in every line ending.
  const [was, ending] = [endingOf(base), endingOf(theirs)];
  if (was && ending && was !== ending && endingOf(ours) !== ending) {
    return mergeLines(path, { base: withEnding(base, ending), ours: withEnding(ours, ending), theirs });
  }
  const [merged, [byText, clash]] = await Promise.all([mergeByBlock(path, sides), mergeFile(sides)]);
  if (!clash && (byText as string[]).join('') !== merged.join(''))
    throw conflict(path, 'has since changed, and has more than one place where the change could belong');
  return merged;
}
