// The lines of the repository that match, from the files that matter most.
import { createContext, Script } from 'node:vm';
import { inEveryFolder, matcher } from '../../platform/globs.ts';
import { isSource } from '../../syntax/outline.ts';
import { Refusal } from '../action.ts';
import { isBinary, linesOf, MAX_FILE_BYTES } from '../excerpt.ts';
import type { Workspace } from '../workspace.ts';

const BATCH = { files: 64, bytes: 2 ** 20 };
/** Far more than a sane pattern needs for a batch, even on a busy machine. */
const BATCH_TIMEOUT_MS = 1000;
/** With this much in hand, reading on would only make a count exact. */
const ENOUGH = { files: 200, bytes: 32 * 2 ** 20 };

/** In the order in which they are shown. */
const RANK = { source: 0, test: 1, example: 2, other: 3, generated: 4 };
const GENERATED =
  /(?:^|\/)(?:vendor|_vendor|third_party|node_modules|dist|generated|__snapshots__)\/|[.-]lock\.\w+$|\.(?:lock|sum|map|snap|svg|min\.\w+|pb\.go|gen\.\w+)$|_pb2\.py$/;
const MARKED_GENERATED = /@generated|generated\b.*\bdo not edit/i;
const EXAMPLE = /(?:^|\/)(?:_?examples?|docs?|bench(?:es|marks?)?)\//;
const DECLARED =
  /\b(?:def|class|func(?: \(.{1,80}?\))?|fn|function|type|struct|enum|trait|interface) +\w+|^(?:export )?(?:const |let |var )?\w+(?= ?[:=])/;

export interface Ground {
  workspace: Workspace;
  isTest(path: string): boolean;
  signal: AbortSignal;
}

export interface Hits {
  path: string;
  lines: string[];
  /** Counted from 1. */
  at: number[];
  /** Lower for files that matter more. */
  rank: number;
  /** It seems to define what was sought, and not only to use it. */
  declares: boolean;
}

type LineTest = (line: string) => boolean;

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
  if (batch.length > 0) yield batch;
}

function rankOf(path: string, { isTest }: Ground): number {
  if (GENERATED.test(path)) return RANK.generated;
  if (!isSource(path)) return RANK.other;
  return isTest(path) ? RANK.test : EXAMPLE.test(path) ? RANK.example : RANK.source;
}

function hitsIn(path: string, bytes: Buffer, test: LineTest, ground: Ground): Hits | [] {
  const lines = isBinary(bytes) ? [] : linesOf(bytes);
  const at: number[] = [];
  for (const [index, line] of lines.entries()) if (test(line)) at.push(index + 1);
  if (at.length === 0) return [];
  const isGenerated = lines.slice(0, 5).some((line) => MARKED_GENERATED.test(line.slice(0, 200)));
  const declares = at.some((line) => test(DECLARED.exec(lines[line - 1]?.slice(0, 200) ?? '')?.[0] ?? ''));
  return { path, lines, at, declares, rank: isGenerated ? RANK.generated : rankOf(path, ground) };
}

/** The best files first. `under` is a path or a glob. Without `isAll`, there may be more than these. */
export async function findHits(
  ground: Ground,
  test: LineTest,
  under: string | null,
): Promise<{ files: Hits[]; isAll: boolean }> {
  const { workspace, signal } = ground;
  const [all, limited] = [workspace.find(() => true), timeLimited()];
  // A model's glob becomes a regular expression too.
  const paths = under
    ? limited(() => all.filter(matcher([under.startsWith('*') ? inEveryFolder(under) : under])))
    : all;
  if (under && paths.length === 0) throw new Refusal(`There is no file at ${under} to search.`);
  const byRank = Map.groupBy(paths, (path) => rankOf(path, ground));
  const ordered = Object.values(RANK).flatMap((rank) => byRank.get(rank) ?? []);
  const files: Hits[] = [];
  let [isAll, held] = [true, 0];
  for (const batch of batches(workspace, ordered)) {
    signal.throwIfAborted();
    isAll = files.length < ENOUGH.files && held < ENOUGH.bytes;
    if (!isAll) break;
    const read = await Promise.all(batch.map(async (path) => ({ path, bytes: await workspace.read(path) })));
    for (const hits of limited(() => read.flatMap(({ path, bytes }) => hitsIn(path, bytes, test, ground)))) {
      files.push(hits);
      held += workspace.stat(hits.path)?.size ?? 0;
    }
  }
  return { files: files.sort((a, b) => a.rank - b.rank || Number(b.declares) - Number(a.declares)), isAll };
}
