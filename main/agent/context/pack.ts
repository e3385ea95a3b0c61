import type { Range } from '../action.ts';
import { type Excerpt, linesIn, mergeRanges, whole } from '../excerpt.ts';
import type { Clues } from './leads.ts';
import type { Lead } from './ranking.ts';
import type { Source } from './sources.ts';

/** A file this small is shown whole: headings and a second request would cost more than is saved. */
const SMALL_FILE_BYTES = 2000;
const MAX_LINES = 90;
const MAX_IMPORT_LINES = 15;
const MAX_COMMENT_LINES = 8;
const MAX_FILES = 8;
const HEADING_BYTES = 20;
/** A lead that scores less than this share of the best is left to the outline. */
const LEAST_SHARE = 0.25;
const LEAST_TEST_SCORE = 0.45;
/** The share of the budget that tests may take while there is code to show. */
const TEST_SHARE = 0.25;

function bytesOf({ path, lines, ranges }: Excerpt): number {
  return ranges.reduce((sum, range) => sum + HEADING_BYTES + path.length + linesIn(lines, range).join('\n').length, 0);
}

/** The range without all but the first lines of each long comment. */
function withoutLongComments({ code }: Source, { from, to }: Range): Range[] {
  const kept = linesIn(code, { from, to }).flatMap((text, index) => (text.trim() || index === 0 ? from + index : []));
  const ranges = mergeRanges(
    kept.map((line) => ({ from: line, to: line })),
    MAX_COMMENT_LINES,
  );
  return ranges.map((range) => ({ from: range.from, to: Math.min(to, range.to + 2) }));
}

/** A long definition is cut to the lines that lead up to its failure. */
function rangesOf({ source, definition: { from, to }, line }: Lead, limit: number): Range[] {
  const start = line === null ? from : Math.max(from, Math.min(line + Math.ceil(limit / 4), to) - limit + 1);
  return withoutLongComments(source, { from: start, to: Math.min(to, start + limit - 1) });
}

/** The imports, which an edit often has to extend. */
function importsOf({ code, definitions }: Source): Range[] {
  const head = code.slice(0, Math.max(0, (definitions[0]?.from ?? 0) - 1));
  const [from, last] = [head.findIndex((line) => line.trim()) + 1, head.findLastIndex((line) => line.trim()) + 1];
  return from > 0 ? [{ from, to: Math.min(last, from + MAX_IMPORT_LINES) }] : [];
}

/** Faults live in logic, so headings and constants give way to it. */
function worth({ source, definition, score, line }: Lead): number {
  if (line !== null || !source.isThin(definition)) return score;
  return score * (definition.members.length > 0 ? 0.4 : 0.7);
}

/** The best leads that fit in `budget` bytes. */
export function pack(found: Lead[], budget: number, { isTest, wantsTests }: Clues): Excerpt[] {
  const leads = found.toSorted((a, b) => worth(b) - worth(a));
  const firstCode = leads.find(({ source }) => !isTest(source.path));
  const firstTest = leads.find(({ source }) => isTest(source.path));
  const least = Math.min(firstCode ? worth(firstCode) : 1, 0.7) * LEAST_SHARE;
  const left = { all: budget, tests: firstCode ? budget * TEST_SHARE : budget };
  const excerpts = new Map<Source, Excerpt>();

  const take = (source: Source, ranges: Range[]): boolean => {
    const { path, lines } = source;
    const before = excerpts.get(source) ?? { path, lines, ranges: [] };
    const after = { path, lines, ranges: mergeRanges([...before.ranges, ...ranges], 3) };
    const cost = bytesOf(after) - bytesOf(before);
    if (cost > (isTest(path) ? Math.min(left.all, left.tests) : left.all)) return false;
    left.all -= cost;
    if (isTest(path)) left.tests -= cost;
    excerpts.set(source, after);
    return true;
  };

  for (const lead of leads) {
    const { source } = lead;
    const isFirst = lead === firstCode || lead === firstTest;
    if (!isFirst && (isTest(source.path) ? lead.score < LEAST_TEST_SCORE : worth(lead) < least)) continue;
    if (excerpts.size >= MAX_FILES && !excerpts.has(source)) continue;
    const isSmall = source.lines.length < 200 && source.lines.join('\n').length <= SMALL_FILE_BYTES;
    if (isSmall && take(source, [whole(source.lines)])) continue;
    for (const limit of isFirst || lead.line !== null ? [MAX_LINES, 30, 8] : [MAX_LINES]) {
      if (take(source, rangesOf(lead, limit))) break;
    }
    if (lead === firstCode || (wantsTests && lead === firstTest)) take(source, importsOf(source));
  }
  return [...excerpts.values()].filter(({ ranges }) => ranges.length > 0);
}
