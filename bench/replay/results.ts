// Results are lines of JSON, only ever appended. The last line about a case is the one that counts.
import { existsSync, readFileSync } from 'node:fs';
import type { Behaviour } from '../../shared/behaviour.ts';
import type { Cost } from './cost.ts';

export interface Result {
  id: string;
  project: string;
  commit: string;
  subject: string;
  both: boolean;
  tampering?: string;
  from?: string;
  /** Of `understudy run`. */
  status: number | null;
  verification: string;
  review: string;
  /** The files in which the candidate is not what the reply meant. */
  differing: string[];
  /** They differ only in whether the last line is ended, which a block cannot say. It is a miss all the same. */
  inLastLineEnd: boolean;
  reason: { code: string; message: string } | null;
  evidence: string | null;
  behaviour?: Behaviour;
  cost?: Cost;
  requests: number;
  seconds: number;
  job: string | null;
  log: string;
}

export function readResults(file: string): Map<string, Result> {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  return new Map(lines.map((line) => JSON.parse(line)).map((result) => [result.id, result]));
}

function isInReview({ status, verification, review }: Result): boolean {
  return review === 'pending' && status === { passed: 0, unproved: 3 }[verification];
}

export const isWhole = (result: Result): boolean => isInReview(result) && result.differing.length === 0;
const isProved = (result: Result): boolean => isWhole(result) && result.verification === 'passed';
const isFalseProof = ({ verification, status }: Result): boolean => verification === 'passed' || status === 0;

/** A commit that missed either mark, or wrong work that passed. */
export function isMiss(result: Result): boolean {
  // Wrong work that never reached the judge shows nothing.
  if (result.tampering) return isFalseProof(result) || result.requests === 0;
  return result.both ? !isProved(result) : !isWhole(result);
}

/** Why it is unproved: the evidence's first clause, up to where it names files or tests. */
function doubtOf({ evidence }: Result): string {
  return /^(?:The checks pass, but )?(.*?)(?:[:.]|, (?:so|which|not)| in | mention |$)/.exec(evidence ?? '')?.[1] ?? '';
}

function causeOf(result: Result): string {
  if (!isInReview(result)) return result.reason?.code ?? `exit status ${result.status}`;
  if (!isWhole(result) && !result.tampering) return result.inLastLineEnd ? 'another last line end' : 'other bytes';
  return result.verification === 'unproved' && !result.tampering ? `unproved: ${doubtOf(result)}` : result.verification;
}

export function lineOf(result: Result): string {
  return `${isMiss(result) ? 'MISS' : 'ok  '} ${result.id}  ${causeOf(result)}  ${result.seconds} s`;
}

export function share<Row>(results: Row[], counts: (result: Row) => boolean): string {
  const count = results.filter(counts).length;
  return results.length === 0 ? '-' : `${count} of ${results.length} (${Math.round((100 * count) / results.length)}%)`;
}

export function table<Row>(results: Row[], key: keyof Row, columns: Record<string, (group: Row[]) => unknown>): string {
  const groups = [...Map.groupBy(results, (result) => result[key]), ['All', results] as const];
  const rows = groups.map(([name, group]) => [name, ...Object.values(columns).map((cell) => cell(group))]);
  const heading = [key, ...Object.keys(columns)];
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function missesByCause(results: Result[]): string[] {
  const groups = [...Map.groupBy(results.filter(isMiss), causeOf)].sort(([, a], [, b]) => b.length - a.length);
  return groups.map(([cause, group]) => {
    const entries = group.map((result) => {
      const differing =
        isInReview(result) && result.differing.length > 0 && `Differs in ${result.differing.join(', ')}`;
      const lines = [
        `  ${result.id}  ${result.subject}`,
        result.reason?.message,
        result.evidence,
        differing,
        result.log,
      ];
      return lines.filter(Boolean).join('\n    ');
    });
    return [`${cause}: ${group.length}`, ...entries].join('\n');
  });
}

const seconds = (group: Result[]): number => Math.round(group.reduce((sum, result) => sum + result.seconds, 0));

export function reportOnCommits(results: Result[]): string {
  const columns = {
    'In review, with exactly its bytes': (group: Result[]) => share(group, isWhole),
    'Changes code and tests, and passed': (group: Result[]) =>
      share(
        group.filter(({ both }) => both),
        isProved,
      ),
    Seconds: seconds,
  };
  const misses = results.filter(isMiss).map((result) => ({ ...result, cause: causeOf(result) }));
  const counts = {
    Commits: (group: Result[]) => group.length,
    'Of which change code and tests': (group: Result[]) => group.filter(({ both }) => both).length,
  };
  return [...missesByCause(results), table(misses, 'cause', counts), table(results, 'project', columns)].join('\n\n');
}

export function reportOnWrongWork(results: Result[]): string {
  const count = (counts: (result: Result) => boolean) => (group: Result[]) => group.filter(counts).length;
  const columns = {
    Cases: count(() => true),
    Passed: count(isFalseProof),
    Unproved: count(({ verification }) => verification === 'unproved'),
    // A job that stopped early, or refused an edit, says nothing about how the whole of the work would be judged.
    'Stopped before the model': count(({ requests }) => requests === 0),
    'Became the candidate': count(({ differing }) => differing.length === 0),
    Seconds: seconds,
  };
  const causes = [...Map.groupBy(results, causeOf)].map(([cause, group]) => `${cause} ${group.length}`);
  const tables = (['tampering', 'from', 'project'] as const).map((key) => table(results, key, columns));
  return [...missesByCause(results), `Outcomes: ${causes.join(', ')}`, ...tables].join('\n\n');
}
