// What a repository tells the agents that work in it, in brief.
import { posix } from 'node:path';
import { isBinary, linesOf } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';
import { fitting } from './outline.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_FILE_BYTES = 100_000;
/** How to write the code matters more here than how to build or release it. */
const ON_WRITING = /style|convention|rule|guideline|standard|principle|test/i;

/** The lines of prose, without code blocks, tables and headings. Sections on how to write the code come first. */
function proseOf(lines: string[]): string[] {
  const sections = lines
    .join('\n')
    .replace(/^ *(`{3,}|~{3,})[\s\S]*?^ *\1|<!--[\s\S]*?-->/gm, '')
    .split(/^(?=#+ )/m);
  const rank = (section: string): number => (ON_WRITING.test(/^#.*/.exec(section)?.[0] ?? '') ? 0 : 1);
  return sections
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((section) => section.split(/\n(?=\s*(?:[-*|#]|\d+\. |$))|(?<=^#.*)\n/m))
    .map((paragraph) => paragraph.replace(/\s+/g, ' ').trim())
    .filter((paragraph) => /\w/.test(paragraph) && !/^[|#@]|:$/.test(paragraph));
}

async function notesIn(workspace: Workspace, folder: string): Promise<{ path: string; prose: string[] } | null> {
  for (const path of NAMES.map((name) => posix.join(folder, name))) {
    const stat = workspace.stat(path);
    const bytes = stat && stat.mode !== 'symlink' && stat.size <= MAX_FILE_BYTES ? await workspace.read(path) : null;
    const prose = bytes && !isBinary(bytes) ? proseOf(linesOf(bytes)) : [];
    if (prose.length > 0) return { path, prose };
  }
  return null;
}

/** The notes nearest to the file `near`, and the root's, in about `budget` bytes. */
export async function guidanceFor(workspace: Workspace, near: string, budget: number): Promise<string> {
  let nearest = null;
  for (let folder = posix.dirname(near); folder !== '.' && !nearest; folder = posix.dirname(folder)) {
    nearest = await notesIn(workspace, folder);
  }
  const notes = [await notesIn(workspace, '.'), nearest].filter((each) => each !== null);
  const parts = notes.map(({ path, prose }) => {
    const kept = fitting(prose, budget / notes.length);
    return kept.length > 0 ? [`From ${path}, where the task does not say otherwise:`, ...kept].join('\n') : '';
  });
  return parts.filter(Boolean).join('\n\n');
}
