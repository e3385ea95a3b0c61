import type { Range } from '../action.ts';
import { type Excerpt, linesIn, mergeRanges, whole } from '../excerpt.ts';
import type { Lead } from './ranking.ts';
import type { Source } from './sources.ts';

/** A file this small is shown whole: headings and a second request would cost more than is saved. */
const SMALL_FILE_BYTES = 2000;
const MAX_LINES = 90;
const MAX_HEAD_LINES = 25;
const MAX_FILES = 8;
const HEADING_BYTES = 40;
/** A lead that scores less than this share of the best is left to the outline. */
const LEAST_SHARE = 0.25;
/** The share of the budget that tests may take while there is code to show. */
const TEST_SHARE = 0.35;

function bytesOf({ lines, ranges }: Excerpt): number {
  return ranges.reduce((sum, range) => sum + HEADING_BYTES + linesIn(lines, range).join('\n').length, 0);
}

/** A long definition is cut to the lines that lead up to its failure. */
function rangeOf({ definition: { from, to }, line }: Lead, limit: number): Range {
  const start = line === null ? from : Math.max(from, Math.min(line + Math.ceil(limit / 4), to) - limit + 1);
  return { from: start, to: Math.min(to, start + limit - 1) };
}

/** The imports, which an edit often has to extend. */
function headOf({ code, definitions }: Source): Range[] {
  const from = code.findIndex((line) => line.trim()) + 1;
  const to = Math.min((definitions[0]?.from ?? 0) - 1, from + MAX_HEAD_LINES);
  return from > 0 && to >= from ? [{ from, to }] : [];
}

/** The best leads that fit in `budget` bytes. */
export function pack(leads: Lead[], budget: number, isTest: (path: string) => boolean, wantsTests: boolean): Excerpt[] {
  const excerpts = new Map<Source, Excerpt>();
  const best = leads.find(({ source }) => !isTest(source.path));
  const left = { all: budget, tests: best ? budget * TEST_SHARE : budget };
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
  const firstTest = leads.find(({ source }) => isTest(source.path));
  for (const lead of leads) {
    const { source, score } = lead;
    if (score < Math.min(best?.score ?? 1, 0.7) * LEAST_SHARE) break;
    if (isTest(source.path) && score < 0.45 && lead !== firstTest) continue;
    if (excerpts.size >= MAX_FILES && !excerpts.has(source)) continue;
    const isSmall = source.lines.length < 200 && source.lines.join('\n').length <= SMALL_FILE_BYTES;
    if (isSmall && take(source, [whole(source.lines)])) continue;
    const vital = lead === best || lead === firstTest || lead.line !== null;
    (vital ? [MAX_LINES, 30, 8] : [MAX_LINES]).some((limit) => take(source, [rangeOf(lead, limit)]));
    if (lead === best || (wantsTests && lead === firstTest)) take(source, headOf(source));
  }
  return [...excerpts.values()].filter(({ ranges }) => ranges.length > 0);
}
