import { createContext, Script } from 'node:vm';
import { inEveryFolder, matcher } from '../../platform/globs.ts';
import { Refusal } from '../action.ts';
import { clip, isBinary, linesOf, MAX_FILE_BYTES } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';

const MAX_HITS = 30;
const MAX_HITS_PER_FILE = 8;
const BATCH = { files: 64, bytes: 2 ** 20 };
/** Far more than a sane pattern needs for a batch, even on a busy machine. */
const BATCH_TIMEOUT_MS = 1000;

/** Only a script's time limit can interrupt a regular expression that backtracks without end. */
function timeLimited(): <T>(work: () => T) => T {
  const [script, context] = [new Script('work()'), createContext()];
  return (work) => {
    try {
      return script.runInContext(Object.assign(context, { work }), { timeout: BATCH_TIMEOUT_MS });
    } catch {
      throw new Refusal('That pattern is too slow. Use a simpler one.');
    }
  };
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

function* batches(workspace: Workspace, paths: string[]): Generator<string[]> {
  let [batch, bytes]: [string[], number] = [[], 0];
  for (const path of paths) {
    const stat = workspace.stat(path);
    if (!stat || stat.mode === 'symlink' || stat.size > MAX_FILE_BYTES) continue;
    bytes += stat.size;
    if (batch.push(path) < BATCH.files && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}

function hitsIn(path: string, bytes: Buffer, test: (line: string) => boolean): string[] {
  const hits: string[] = [];
  for (const [index, line] of (isBinary(bytes) ? [] : linesOf(bytes)).entries()) {
    if (!test(line)) continue;
    if (hits.length === MAX_HITS_PER_FILE) return [...hits, `${path}: and more`];
    hits.push(`${path}:${index + 1}: ${clip(line.trim(), 160)}`);
  }
  return hits;
}

export async function search(
  workspace: Workspace,
  pattern: string,
  under: string | null,
  signal: AbortSignal,
): Promise<string> {
  if (!pattern.trim()) throw new Refusal('Give a pattern to search for.');
  const [test, limited] = [lineTest(pattern), timeLimited()];
  const hits: string[] = [];
  // A model's glob becomes a regular expression too.
  const all = workspace.find(() => true);
  const paths = under
    ? limited(() => all.filter(matcher([under.startsWith('*') ? inEveryFolder(under) : under])))
    : all;
  for (const batch of batches(workspace, paths)) {
    signal.throwIfAborted();
    const files = await Promise.all(batch.map(async (path) => ({ path, bytes: await workspace.read(path) })));
    hits.push(...limited(() => files.flatMap(({ path, bytes }) => hitsIn(path, bytes, test))));
    if (hits.length > MAX_HITS) return [...hits.slice(0, MAX_HITS), 'There is more. Narrow the pattern.'].join('\n');
  }
  const named = hits.length > 0 ? hits : workspace.find((path) => path.includes(pattern), MAX_HITS);
  return named.join('\n') || 'No matches.';
}
