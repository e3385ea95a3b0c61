// The places that a failure points at: the lines of its stack, and the tests that it names.
import { type Clues, type Lead, leadsOf } from './leads.ts';
import { mentionsIn } from './mentions.ts';
import type { Source, Sources } from './sources.ts';

const MAX_FILES = 12;
const MAX_FAILING_TESTS = 3;

/** For runners that print no line, or only a helper's. */
function testsNamed(source: Source, text: string, isTraced: boolean): Lead[] {
  const names = new Set(text.match(/\w+/g));
  const pieces = source.definitions
    .filter(({ name, members }) => members.length === 0 && (/^test/i.test(name) || !isTraced))
    .filter(({ name }) => (/\W/.test(name) ? text.includes(name) : names.has(name)))
    .sort((a, b) => text.indexOf(a.name) - text.indexOf(b.name))
    .slice(0, MAX_FAILING_TESTS)
    .flatMap(({ from }) => source.pieceAt(from) ?? []);
  return leadsOf(source, pieces, 0.9);
}

/** Scores run from 0 to 1. `files` are all that the report, the checks and the task's own files name. */
export async function placesOfFailure(
  sources: Sources,
  { task, report, isTest }: Clues,
): Promise<{ places: Lead[]; files: Source[] }> {
  const mentions = mentionsIn(report, sources);
  const checked = mentionsIn(task.checks.flat().join(' '), sources);
  const paths = new Set([
    ...mentions.map(({ path }) => path),
    ...Object.keys(task.files),
    ...checked.map(({ path }) => path),
  ]);
  const opened = await Promise.all([...paths].slice(0, MAX_FILES).map((path) => sources.open(path, true)));
  const files = opened.filter((source) => source !== null);
  const places: Lead[] = [];
  let tests = 0;
  for (const { path, line } of mentions) {
    const source = sources.loaded.get(path);
    const piece = source?.pieceAt(line ?? 0);
    if (!source || !piece || places.some((place) => place.piece === piece)) continue;
    const rank = isTest(path) || piece.isInlineTest ? ++tests : 1;
    places.push({ source, piece, score: rank <= MAX_FAILING_TESTS ? 1.05 - 0.05 * rank : 0.3, line });
  }
  for (const source of files) {
    const isTraced = places.some((place) => place.source === source && place.piece.definition.name);
    const named = testsNamed(source, [report, ...task.targets].join('\n'), isTraced);
    places.push(...named.filter(({ piece }) => !places.some((place) => place.piece === piece)));
    // A test file that fails with no line to show for it, or that a check names, is read from its top.
    if (isTest(source.path) && !places.some((place) => place.source === source)) {
      const score = places.length > 0 ? 0.3 : 0.8;
      places.push(...leadsOf(source, source.pieces.slice(0, MAX_FAILING_TESTS + 1), score));
    }
  }
  return { places, files };
}
