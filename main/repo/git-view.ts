import { git, lsFiles, recordsOf } from './git.ts';

/** So many paths fit on a command line, also on Windows. */
const PATHS_A_RUN = 100;

/** How git regards the paths of one repository. Each answer is kept, so it holds for as long as a snapshot does. */
export interface GitView {
  /** The path's row in the index, as `ls-files -t --stage` gives it. */
  indexed(path: string): Promise<string | undefined>;
  /** Whether an ignore rule matches, even if the file is tracked. */
  matchesIgnore(path: string): Promise<boolean>;
}

/** Paths that are asked about at the same moment share one run of `ask`. */
function pooled<T>(ask: (paths: string[]) => Promise<(path: string) => T>): (path: string) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  let open: { paths: string[]; answer: Promise<(path: string) => T> } | undefined;
  return (path) => {
    const known = answers.get(path);
    if (known) return known;
    if (!open || open.paths.length === PATHS_A_RUN) {
      const paths: string[] = [];
      const answer = new Promise(setImmediate).then(() => {
        if (open?.paths === paths) open = undefined;
        return ask(paths);
      });
      open = { paths, answer };
    }
    open.paths.push(path);
    const answer = open.answer.then((of) => of(path));
    answers.set(path, answer);
    return answer;
  };
}

export function gitViewOf(root: string): GitView {
  return {
    indexed: pooled(async (paths) => {
      const rows = await lsFiles(root, ['-t', '--stage', '--', ...paths]);
      const byPath = new Map(rows.map((row) => [row.slice(row.indexOf('\t') + 1), row]));
      return (path) => byPath.get(path);
    }),
    matchesIgnore: pooled(async (paths) => {
      // The leading "./" keeps git from reading a name that starts with a colon as an instruction.
      const input = paths.map((path) => `./${path}\0`).join('');
      const matched = recordsOf(
        await git(root, ['check-ignore', '--no-index', '--stdin', '-z'], { accepted: [0, 1], input }),
      );
      return (path) => matched.includes(`./${path}`);
    }),
  };
}
