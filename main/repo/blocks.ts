// Which function, class or other block a line stands in, going by indentation. It tells a line from its copy elsewhere.

/** A blank line, a comment or a bracket neither begins nor ends a block. */
const IS_NEUTRAL = /^($|[)\]}{#]|\/\/)/;

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

/** For each line, the index of the line that heads its block, or -1. */
function headingsOf(lines: string[]): number[] {
  const open: { index: number; depth: number }[] = [];
  return lines.map((line, index) => {
    const [text, depth] = [line.trim(), indentOf(line).length];
    const outer = open.findLastIndex((heading) => heading.depth < depth);
    if (!IS_NEUTRAL.test(text)) open.splice(outer + 1, open.length, { index, depth });
    return open[outer]?.index ?? -1;
  });
}

interface Version {
  lines: string[];
  /** The lines without their white space. */
  texts: string[];
  headings: number[];
  count(text: string): number;
}

function versionOf(lines: string[]): Version {
  const texts = lines.map((line) => line.trim());
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return { lines, texts, headings: headingsOf(lines), count: (text) => counts.get(text) ?? 0 };
}

/**
 * The headings that set their lines apart: all of the base's, but for one that was merely reworded. That shows when
 * the heading has gone, a line that only its block had has stayed, and none of its lines was copied.
 */
function headingsThatHold(base: Version, others: Version[]): Set<string> {
  const blocks = Map.groupBy(base.texts, (_, index) => base.texts[base.headings[index] ?? -1] ?? '');
  const holds = (heading: string, lines: string[], other: Version): boolean =>
    other.count(heading) === base.count(heading) ||
    !lines.some((text) => base.count(text) === 1 && other.count(text) === 1);
  const isCopied = (text: string): boolean => others.some((other) => other.count(text) > base.count(text));
  return new Set(
    [...blocks].flatMap(([heading, all]) => {
      const lines = all.filter((text) => !IS_NEUTRAL.test(text));
      return heading && (lines.some(isCopied) || others.every((other) => holds(heading, lines, other))) ? heading : [];
    }),
  );
}

/** A number for each line of each version, which is the same for lines of the same block. The first is the base. */
export function blocksOf(versions: string[][]): number[][] {
  const parsed = versions.map(versionOf);
  const apart = headingsThatHold(parsed[0] as Version, parsed.slice(1));
  const numbers = new Map<string, number>();
  const numberOf = (name: string): number => {
    if (!numbers.has(name)) numbers.set(name, numbers.size + 1);
    return numbers.get(name) as number;
  };
  return parsed.map(({ lines, texts, headings }) => {
    const blocks: number[] = [];
    // A blank line has no indentation to go by, so it goes with the last line that has.
    let blank = '';
    for (const [index, at] of headings.entries()) {
      const [outer = 0, heading = ''] = [blocks[at], texts[at]];
      const block = apart.has(heading) ? numberOf(`${outer} ${heading}`) : outer;
      if (texts[index]) blank = `${block}/${indentOf(lines[index] as string)}`;
      blocks.push(texts[index] ? block : numberOf(blank));
    }
    return blocks;
  });
}
