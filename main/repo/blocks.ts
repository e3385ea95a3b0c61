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

function counted(texts: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

/**
 * A number for each line of each version, which is the same for lines of the same block. The first version is the base.
 * A heading that is not in all versions may only have been reworded, so it sets no lines apart, unless they were
 * copied: then nobody can tell the reworded block from its copy.
 */
export function blocksOf(versions: string[][]): number[][] {
  const parsed = versions.map((lines) => {
    const texts = lines.map((line) => line.trim());
    return { lines, texts, headings: headingsOf(lines), counts: counted(texts) };
  });
  const [base] = parsed as [(typeof parsed)[number]];
  const growth = (text: string): number[] =>
    parsed.map(({ counts }) => (counts.get(text) ?? 0) - (base.counts.get(text) ?? 0));
  const apart = new Set<string>();
  base.texts.forEach((text, index) => {
    const heading = base.texts[base.headings[index] ?? -1];
    if (heading === undefined || apart.has(heading) || IS_NEUTRAL.test(text)) return;
    if (growth(heading).every((more) => more === 0) || growth(text).some((more) => more > 0)) apart.add(heading);
  });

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
