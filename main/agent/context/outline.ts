import { type Excerpt, isWhole } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';
import type { CodeLead, Lead } from './leads.ts';

const PAPERWORK = /^(\.|[A-Z_-]{5,}\b)|^[^/]*(\.md|[.-]lock(\.\w+)?|\.sum)$/;
const FEW_FILES = 25;
const MAX_NAMES = 5;

/** The first items that fit in `budget` bytes. */
export function fitting(items: string[], budget: number): string[] {
  let left = budget;
  return items.filter((item) => {
    left -= item.length + 1;
    return left >= 0;
  });
}

/** The top of the tree. A folder is named only through a file that may be seen. */
function topLevel(workspace: Workspace): string[] {
  const names: string[] = [];
  let folder = '\0';
  for (const path of workspace.everyPath()) {
    if (path.startsWith(folder) || PAPERWORK.test(path) || !workspace.has(path)) continue;
    const slash = path.indexOf('/');
    if (slash > 0) folder = path.slice(0, slash + 1);
    if (names.push(slash > 0 ? folder : path) > 200) break;
  }
  return [...new Set(names)].sort((a, b) => Number(b.endsWith('/')) - Number(a.endsWith('/')));
}

/** What was left out, in about `budget` bytes: where the next best definitions are, then the other files. */
export function outline(workspace: Workspace, leads: CodeLead[], shown: Excerpt[], budget: number): string {
  const byPath = new Map(shown.map((excerpt) => [excerpt.path, excerpt]));
  const isShown = ({ source, piece }: Lead): boolean => {
    const excerpt = byPath.get(source.path);
    return (
      !!excerpt && (isWhole(excerpt) || excerpt.ranges.some(({ from, to }) => from <= piece.to && piece.from <= to))
    );
  };
  const unshown = Map.groupBy(
    leads.filter((lead) => lead.ground !== 'file' && /^\w+$/.test(lead.piece.definition.name) && !isShown(lead)),
    ({ source }) => source.path,
  );
  const entry = ({ piece: { definition, from, to } }: Lead): string => `${definition.name} ${from}-${to}`;
  const related = fitting(
    [...unshown].map(([path, inFile]) => `${path}: ${inFile.slice(0, MAX_NAMES).map(entry).join(', ')}`),
    budget * 0.7,
  );
  const few = workspace.find(() => true, FEW_FILES + 1);
  const listed = (path: string): boolean => byPath.has(path) || related.some((line) => line.startsWith(`${path}: `));
  const others = (few.length > FEW_FILES ? topLevel(workspace) : few).filter((path) => !listed(path));
  const names = fitting(others, budget - related.join('\n').length);
  const lines = [...related, names.join(' ') + (names.length < others.length ? ' …' : '')].filter((line) =>
    line.trim(),
  );
  return lines.length > 0 ? `Not shown:\n${lines.join('\n')}` : '';
}
