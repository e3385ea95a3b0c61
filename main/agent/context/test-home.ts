// Where a new test belongs, and the cases there that are most like it.
import { subjectOf, wordsOf } from '../../platform/words.ts';
import { isSource } from '../../syntax/outline.ts';
import type { Workspace } from '../workspace.ts';
import { type Clues, type Lead, leadsOf } from './leads.ts';
import { likenessOfPieces } from './likeness.ts';
import { SKIM, type Source, type Sources } from './sources.ts';

const MAX_CASES = 3;
const NO_CASES = /(^|\/)(__init__|conftest)\.py$|(^|\/)(fixtures?|testdata)\//;

async function fileFor(
  workspace: Workspace,
  sources: Sources,
  { task, isTest }: Clues,
  code: Source | undefined,
  text: string,
): Promise<Source | null> {
  const holdsCases = (path: string): boolean =>
    /test|spec/i.test(path) && isSource(path) && isTest(path) && !NO_CASES.test(path);
  const named = task.write.find((path) => workspace.has(path) && holdsCases(path));
  if (named) return sources.open(named, true);
  if (code?.pieces.some(({ isInlineTest }) => isInlineTest)) return code;
  const subject = subjectOf(code?.path ?? '').replace(/^_/, '');
  const twins = subject
    ? sources.paths.containing(subject).filter((path) => holdsCases(path) && subjectOf(path) === subject)
    : [];
  const paths = twins.length > 0 ? twins : workspace.find(holdsCases, SKIM.files);
  const [path = paths[0]] = paths.length > 1 ? await sources.holding(wordsOf(text), paths) : [];
  return path ? sources.open(path, true) : null;
}

/** The file's top, which has its imports, and then the cases. */
export async function homeOfNewTests(
  workspace: Workspace,
  sources: Sources,
  clues: Clues,
  [best]: Lead[],
): Promise<Lead[]> {
  const text = `${clues.task.objective}\n${best?.piece.definition.name ?? ''}`;
  const source = await fileFor(workspace, sources, clues, best?.source, text);
  if (!source) return [];
  const [top, ...cases] = source.pieces.filter(({ isInlineTest }) => isInlineTest || clues.isTest(source.path));
  const likeness = likenessOfPieces(leadsOf(source, cases), [[text, 1]]);
  // Among equals, the last: that is where a file grows.
  const nearest = cases.toReversed().sort((a, b) => (likeness.get(b) ?? 0) - (likeness.get(a) ?? 0));
  return top ? leadsOf(source, [top, ...nearest.slice(0, MAX_CASES)]) : [];
}
