// What a search shows: enough around each hit that the next reply can be the edit.
import { plural } from '../../../shared/format.ts';
import { type Range, Refusal } from '../action.ts';
import { clip, type Excerpt, mergeRanges } from '../excerpt.ts';
import { findHits, type Ground, type Hits } from './hits.ts';
import { type Place, placeAround, placesIn, renderPlaced } from './places.ts';
import type { Shown } from './read.ts';

/** `lesserHits` are those outside the best kind of file that has any, such as in tests when the source has some. */
const MAX = { bytes: 8000, hits: 40, lesserHits: 8, perFile: 20, files: 20, named: 8 };
/** Of each file's hits, so many are shown however many files there are. */
const LEAST_PER_FILE = 4;
/** Up to this many places are shown as code. */
const FEW = 4;
const SHORT_LINES = 60;
const NEAR_LINES = 4;

/** The hits within one definition, or one hit outside any. */
interface Group {
  file: Hits;
  places: Place[];
  place: Place | undefined;
  at: number[];
}

/** Models send `total(` meaning that text, so a line also matches when it holds the pattern as it stands. */
function lineTest(pattern: string): (line: string) => boolean {
  try {
    const regex = new RegExp(pattern.replace(/^\(\?i\)/, ''), /^\(\?i\)|^[^A-Z]*$/.test(pattern) ? 'i' : '');
    return (line) => line.includes(pattern) || regex.test(line);
  } catch {
    return (line) => line.includes(pattern);
  }
}

function isNamedIn(pattern: string, { name }: Place): boolean {
  return pattern
    .replaceAll(/\\\w/g, ' ')
    .split(/[^\w$]+/)
    .includes(name);
}

/** Only the files that are shown are parsed. Each leaves some of the hits to the files of its rank after it. */
async function groupsOf(files: Hits[], pattern: string): Promise<Group[]> {
  const groups: Group[] = [];
  let left = MAX.hits;
  for (const [index, file] of files.slice(0, MAX.files).entries()) {
    if (file.rank !== files[0]?.rank) left = Math.min(left, MAX.lesserHits);
    if (left <= 0) break;
    const later = files.slice(index + 1).filter(({ rank }) => rank === file.rank);
    const kept = later.reduce((sum, { at }) => sum + Math.min(at.length, LEAST_PER_FILE), 0);
    const share = Math.max(LEAST_PER_FILE, Math.min(left - kept, MAX.perFile));
    const places = await placesIn(file.path, file.lines);
    const defining = new Set(places.filter((place) => isNamedIn(pattern, place)).map(({ heading }) => heading));
    const at = file.at.toSorted((a, b) => Number(defining.has(b)) - Number(defining.has(a))).slice(0, share);
    const byPlace = Map.groupBy(
      at.sort((a, b) => a - b),
      (line) => placeAround(places, line) ?? line,
    );
    for (const [key, lines] of byPlace)
      groups.push({ file, places, place: typeof key === 'number' ? undefined : key, at: lines });
    left -= at.length;
  }
  return groups;
}

function isShort(place: Place | undefined): place is Place {
  return place !== undefined && place.to - place.from < SHORT_LINES;
}

/** Those that are worth their code: all in the best files if they are few, or else the few that define the name. */
function chosen(groups: Group[], pattern: string): Group[] {
  const best = groups.filter(({ file }) => file.rank === groups[0]?.file.rank);
  if (best.length <= FEW && best.every(({ at }) => at.length <= LEAST_PER_FILE * 2)) return best;
  const defining = best.filter(
    ({ place, at }) => isShort(place) && isNamedIn(pattern, place) && at.includes(place.heading),
  );
  return defining.length <= FEW ? defining : [];
}

function rangesOf({ file, place, at }: Group): Range[] {
  if (isShort(place)) return [place];
  const { from, to } = place ?? { from: 1, to: file.lines.length };
  return at.map((line) => ({ from: Math.max(from, line - NEAR_LINES), to: Math.min(to, line + NEAR_LINES) }));
}

function lineAt({ lines }: Hits, line: number, length = 160): string {
  return clip(lines[line - 1]?.trim() ?? '', length);
}

function asLines({ file, place, at }: Group): string[] {
  if (!place || place.heading === place.to) return at.map((line) => `${file.path}:${line}: ${lineAt(file, line)}`);
  const within = at.filter((line) => line !== place.heading).map((line) => `  ${line}: ${lineAt(file, line)}`);
  const heading = lineAt(file, place.heading, at.includes(place.heading) ? 160 : 100);
  const owner = place.owner && !heading.includes(place.owner) ? ` (in ${clip(place.owner, 40)})` : '';
  return [`${file.path}:${place.from}-${place.to} ${heading}${owner}`, ...within];
}

function leftOut(files: Hits[], isAll: boolean, shown: Map<Hits, Set<number>>): string[] {
  const rest = files
    .map((file) => ({ path: file.path, count: file.at.length - (shown.get(file)?.size ?? 0) }))
    .filter(({ count }) => count > 0);
  if (rest.length === 0) return isAll ? [] : ['There may be more.'];
  const total = rest.reduce((sum, { count }) => sum + count, 0);
  const names = rest.slice(0, MAX.named).map(({ path, count }) => `${path} (${count})`);
  const counted = `${isAll ? '' : 'at least '}${plural(total, 'hit')} in ${plural(rest.length, 'file')}`;
  return [`Not shown: ${counted}: ${names.join(', ')}${rest.length > names.length ? ', …' : '.'}`];
}

export async function search(ground: Ground, pattern: string, under: string | null, bytes: number): Promise<Shown> {
  if (!pattern.trim()) throw new Refusal('Give a pattern to search for.');
  const { files, isAll } = await findHits(ground, lineTest(pattern), under);
  if (files.length === 0) {
    // It is how grep spells a choice.
    if (pattern.includes('\\|')) return search(ground, pattern.replaceAll('\\|', '|'), under, bytes);
    const named = ground.workspace.find((path) => path.includes(pattern), MAX.files);
    return { text: named.length > 0 ? `Only paths match:\n${named.join('\n')}` : 'No matches.', excerpts: [] };
  }

  const groups = await groupsOf(files, pattern);
  const [parts, excerpts, shown]: [string[], Excerpt[], Map<Hits, Set<number>>] = [[], [], new Map()];
  let left = Math.min(bytes, MAX.bytes);
  const add = (text: string, file: Hits, at: number[]): void => {
    parts.push(text);
    left -= text.length + 1;
    shown.set(file, new Set([...(shown.get(file) ?? []), ...at]));
  };
  for (const [file, inFile] of Map.groupBy(chosen(groups, pattern), (group) => group.file)) {
    const excerpt = { path: file.path, lines: file.lines, ranges: mergeRanges(inFile.flatMap(rangesOf), 3) };
    const text = renderPlaced(excerpt, inFile[0]?.places ?? []);
    if (text.length > left * 0.7) continue;
    excerpts.push(excerpt);
    add(
      text,
      file,
      file.at.filter((line) => excerpt.ranges.some(({ from, to }) => from <= line && line <= to)),
    );
  }
  for (const group of groups) {
    const at = group.at.filter((line) => !shown.get(group.file)?.has(line));
    const text = asLines({ ...group, at }).join('\n');
    if (at.length > 0 && text.length < left) add(text, group.file, at);
  }
  return { text: [...parts, ...leftOut(files, isAll, shown)].join('\n'), excerpts };
}
