// Which commits are replayed. Nothing here depends on how the product fares.
import { git } from '../../test/support/repo.ts';
import { changesBetween } from './trees.ts';

const MAX_FILES = 12;
const MAX_LINES = 600;
const BOT = /\[bot\]|\b(dependabot|renovate|github-actions|pre-commit-ci)\b/i;
const VERSION = /^v?\d+\.\d+[\w.+-]*$/;
const RELEASE_WORD = /^(releas|version|publish|bump)/;
const FILLER = /^(chore|prep|prepare|for|the|a|new|next|to|and|number|change|update|changelog|#\d+)$/;
const CI =
  /^(\.github|\.circleci|\.buildkite)\/|^\.?(travis|gitlab-ci|appveyor|azure-pipelines|cirrus|pre-commit-config|readthedocs)\.ya?ml$/;
const LOCK = /(^|\/)([^/]+\.lock|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum)$/;

export interface Commit {
  hash: string;
  parent: string;
  message: string;
}

/** A subject such as "1.2.0", "chore(release): v1.2.0" or "Bump version", which speaks of nothing else. */
function isRelease(subject: string): boolean {
  const words = (subject.toLowerCase().match(/[\w#]+([.+-]\w+)*/g) ?? []).filter((word) => !FILLER.test(word));
  const isAnnounced = words.some((word) => RELEASE_WORD.test(word)) || VERSION.test(subject.replace(/ \(#\d+\)$/, ''));
  return isAnnounced && words.every((word) => RELEASE_WORD.test(word) || VERSION.test(word));
}

function whyLeftOut(repo: string, { hash, parent, message }: Commit, author: string): string | null {
  if (BOT.test(author)) return 'bot';
  if (isRelease(message.split('\n')[0])) return 'release';
  const changes = changesBetween(repo, parent, hash);
  const paths = changes.flatMap(({ from, to }) => [from, to].filter(Boolean));
  if (paths.some((path) => CI.test(path))) return 'CI settings';
  if (paths.some((path) => LOCK.test(path))) return 'lock file';
  const counts = git(repo, 'diff', '--shortstat', '--find-renames', parent, hash).matchAll(/(\d+) (?:ins|del)/g);
  const lines = counts.reduce((sum, [, count]) => sum + Number(count), 0);
  return changes.length > MAX_FILES || lines > MAX_LINES ? 'too large' : null;
}

/** The newest `count` commits up to `head` that have one parent, and those that were passed over on the way. */
export function recentCommits(repo: string, head: string, count: number) {
  const commits: Commit[] = [];
  const leftOut: (Commit & { why: string })[] = [];
  const log = git(repo, 'log', '-z', '--min-parents=1', '--max-parents=1', '--format=%H%n%P%n%an %ae%n%B', head);
  for (const entry of log.split('\0').filter(Boolean)) {
    if (commits.length === count) break;
    const [hash, parent, author, ...lines] = entry.split('\n');
    const commit = { hash, parent, message: lines.join('\n').trim() };
    const why = whyLeftOut(repo, commit, author);
    if (why) leftOut.push({ ...commit, why });
    else commits.push(commit);
  }
  return { commits, leftOut };
}
