import type { Range } from '../action.ts';
import { type Excerpt, linesIn, mergeRanges, whole } from '../excerpt.ts';
import type { Lead, Leads } from './leads.ts';
import type { Source } from './sources.ts';

/** A file this small is shown whole: headings and a second request would cost more than is saved. */
const SMALL_FILE_BYTES = 2000;
const MAX_COMMENT_LINES = 8;
const MAX_FILES = 8;
const HEADING_BYTES = 20;
/** What tests may take while there is code to show. */
const TESTS = { share: 0.25, bytes: 2500 };
/** How far below the best score a lead is left to the outline. */
const REACH = { lean: 2, full: 5 };
/** The budget stretches by this much to finish the likeliest file. */
const STRETCH = 1.3;

function bytesOf({ path, lines, ranges }: Excerpt): number {
  return ranges.reduce((sum, range) => sum + HEADING_BYTES + path.length + linesIn(lines, range).join('\n').length, 0);
}

/** The range without all but the first lines of each long comment. */
function withoutLongComments({ code }: Source, { from, to }: Range): Range[] {
  const kept = linesIn(code, { from, to }).flatMap((text, index) => (text.trim() ? from + index : []));
  const ranges = mergeRanges(
    kept.map((line) => ({ from: line, to: line })),
    MAX_COMMENT_LINES,
  );
  return ranges.map((range) => ({ from: range.from, to: Math.min(to, range.to + 2) }));
}

/** The lines of a piece that lead up to its failure, or else its first. */
function partOf({ piece: { from, to, definition }, line }: Lead, count: number): Range {
  const start = Math.max(from, line === null ? definition.top : Math.min(line + Math.ceil(count / 4), to) - count + 1);
  return { from: start, to: Math.min(to, start + count - 1) };
}

/** The imports, which an edit often has to extend. */
function importsOf(source: Source): Range[] {
  const first = source.definitions[0]?.top ?? 1;
  return withoutLongComments(source, { from: 1, to: first - 1 })
    .slice(0, 1)
    .map(({ from, to }) => ({ from, to: Math.min(to, from + 30) }));
}

/** The best leads that fit in `budget` bytes. When `isLean`, only those that are nearly as good as the best. */
export function pack({ code, tests }: Leads, budget: number, isLean: boolean): Excerpt[] {
  const excerpts = new Map<Source, Excerpt>();
  let used = 0;

  const take = (source: Source, ranges: Range[], most: number): boolean => {
    const { path, lines } = source;
    const before = excerpts.get(source) ?? { path, lines, ranges: [] };
    const after = { path, lines, ranges: mergeRanges([...before.ranges, ...ranges], 3) };
    const cost = bytesOf(after) - bytesOf(before);
    if (used + cost > most || (excerpts.size >= MAX_FILES && !excerpts.has(source))) return false;
    used += cost;
    if (ranges.length > 0) excerpts.set(source, after);
    return true;
  };

  const show = (lead: Lead, most: number, mayCut: boolean): boolean => {
    const { source, piece, line } = lead;
    const isSmall = source.lines.length < 200 && source.lines.join('\n').length <= SMALL_FILE_BYTES;
    if (isSmall && take(source, [whole(source.lines)], most)) return true;
    const parts = mayCut || line !== null ? [partOf(lead, 30), partOf(lead, 8)] : [];
    return [piece, ...parts].some((range) => take(source, isLean ? withoutLongComments(source, range) : [range], most));
  };

  const [best] = code;
  const forTests = best ? Math.min(TESTS.bytes, budget * TESTS.share) : budget;
  for (const [index, lead] of tests.entries()) show(lead, forTests, index < 2);
  if (!best) return [...excerpts.values()];

  const finish = (source: Source, most: number): boolean =>
    !isLean &&
    take(
      source,
      source.pieces.filter(({ isInlineTest }) => !isInlineTest),
      most,
    );
  const least = best.score - REACH[isLean ? 'lean' : 'full'];
  const likely = code.filter(({ score, ground }) => score >= least || ground === 'sure');
  finish(best.source, budget);
  for (const lead of likely.filter((each) => each === best || each.ground !== 'file')) {
    const isFirst = lead === best || (!isLean && !excerpts.has(lead.source));
    if (show(lead, budget, lead === best) && isFirst) take(lead.source, importsOf(lead.source), budget);
  }
  finish(best.source, budget * STRETCH);
  for (const source of new Set(likely.map((lead) => lead.source))) finish(source, budget);
  return [...excerpts.values()];
}
