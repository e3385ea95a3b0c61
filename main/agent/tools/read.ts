// What a read shows: a file, a range of it, a definition or a folder.
import { posix } from 'node:path';
import { type Range, Refusal } from '../action.ts';
import { clip, type Excerpt, linesIn, linesOf, mergeRanges, whole } from '../excerpt.ts';
import { isSourceName } from '../reply/headings.ts';
import { MAX_PATH_LENGTH } from '../reply/path-text.ts';
import type { Workspace } from '../workspace.ts';
import { findHits, type Ground } from './hits.ts';
import { openText } from './paths.ts';
import { listOf, type Place, partsOfName, placesIn, placesNamed, renderPlaced } from './places.ts';

const MAX_LISTED = 60;
/** For a name with no path. Files that seem to define it come first. */
const MAX_PARSED = 20;
const PATH_AND_NAME = /^(.+?\.\w+)(?:::?|#| ) *(\S.*)$/;

/** The answer to a look, with the code that it shows as it stands. */
export interface Shown {
  text: string;
  excerpts: Excerpt[];
}

/** With the file's definitions, where it has been parsed. */
type Wanted = Excerpt & { places?: Place[] };

function listing(workspace: Workspace, folder: string): string {
  const prefix = posix.join(folder, '/').replace(/^\.?\/$/, '');
  const inside = workspace.find((path) => path.startsWith(prefix));
  const names = [...new Set(inside.map((path) => prefix + path.slice(prefix.length).replace(/\/.*/s, '/')))];
  const more = names.length > MAX_LISTED ? `\nand ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).join('\n') + more;
}

/** As much of the excerpts as fits in `bytes`, and how to ask for the rest. */
async function fitted(wanted: Wanted[], bytes: number): Promise<Shown> {
  const [parts, excerpts, rest]: [string[], Excerpt[], string[]] = [[], [], []];
  let left = bytes;
  for (const { path, lines, ranges, places } of wanted) {
    for (const { from, to } of ranges) {
      const hadRoom = left >= 0;
      const { length } = linesIn(lines, { from, to }).filter((line) => {
        left -= line.length + 1;
        return left >= 0;
      });
      if (length === 0 && left < 0 && parts.length === 0) {
        parts.push(`${path}:${from} is too long to show. It begins: ${clip(lines[from - 1] ?? '', 400)}`);
        continue;
      }
      const excerpt = { path, lines, ranges: [{ from, to: from + length - 1 }] };
      if (length > 0 || left >= 0) {
        parts.push(renderPlaced(excerpt, places ?? []));
        excerpts.push(excerpt);
      }
      if (left >= 0) continue;
      rest.push(`${path}:${from + length}-${to}`);
      const below = (hadRoom ? (places ?? (await placesIn(path, lines))) : []).filter(
        ({ heading, kind }) => kind !== 'value' && from + length <= heading && heading <= to,
      );
      if (below.length > 0) parts.push(`Further down: ${listOf(below)}.`);
    }
  }
  if (rest.length > 0) parts.push(`Read ${rest.slice(0, 10).join(' ')} for more.`);
  return { text: parts.join('\n'), excerpts };
}

async function definedIn(workspace: Workspace, file: string, name: string): Promise<Wanted> {
  const { path, bytes } = await openText(workspace, file);
  const lines = linesOf(bytes);
  const places = await placesIn(path, lines);
  const ranges = mergeRanges(placesNamed(places, name), 2);
  if (ranges.length > 0) return { path, lines, ranges, places };
  const others = places.length > 0 ? `The file defines ${listOf(places)}.` : 'Read it whole, or by lines.';
  throw new Refusal(`${file}:${name} was not found. ${others}`);
}

/** In the files that matter most, of those that define it. */
async function definedAnywhere(ground: Ground, name: string): Promise<Wanted[]> {
  const [last = '', owner] = partsOfName(name).reverse();
  if (!/^[\w$.:#()*]+$/.test(name) || isSourceName(name) || !last) return [];
  const word = new RegExp(`(?<![\\w$])${last.replaceAll('$', '\\$')}(?![\\w$])`);
  const { files } = await findHits(ground, (line) => word.test(line), null);
  const fits = files.filter(
    ({ path, lines }) => !owner || path.includes(owner) || lines.some((line) => line.includes(owner)),
  );
  const found: (Wanted & { rank: number })[] = [];
  for (const { path, lines, rank } of fits.slice(0, MAX_PARSED)) {
    if (rank > (found[0]?.rank ?? rank)) break;
    const places = await placesIn(path, lines);
    const named = placesNamed(places, name).filter(
      (place) => !place.isLocal && (!owner || place.owner === owner || path.includes(owner)),
    );
    if (named.length > 0) found.push({ path, lines, rank, places, ranges: mergeRanges(named, 2) });
  }
  return found;
}

/** `inFull` gives the path that a shortened one stands for. */
export async function read(
  ground: Ground,
  { path: target, range }: { path: string; range: Range | null },
  bytes: number,
  inFull: (path: string) => string,
): Promise<Shown> {
  const { workspace } = ground;
  if (!workspace.has(inFull(target)) && target.length <= MAX_PATH_LENGTH) {
    const text = listing(workspace, target);
    if (text) return { text, excerpts: [] };
    const [, file, name] = PATH_AND_NAME.exec(target) ?? [];
    const found =
      file && name ? [await definedIn(workspace, inFull(file), name)] : await definedAnywhere(ground, target);
    if (found.length > 0) return fitted(found, bytes);
  }
  const opened = await openText(workspace, inFull(target));
  const [{ path }, lines] = [opened, linesOf(opened.bytes)];
  const { from, to } = range ?? whole(lines);
  if (range && from > Math.min(to, lines.length)) throw new Refusal(`${path} has lines 1-${lines.length}.`);
  return fitted([{ path, lines, ranges: [{ from, to: Math.min(to, lines.length) }] }], bytes);
}
