// The benchmark's own clone of a project, in which any tree can be checked out. The given repository is only read.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { git } from '../../test/support/repo.ts';

export interface Project {
  name: string;
  /** Its repository. */
  source: string;
  half?: string;
  head: string;
  /** How many commits to replay, and how many cases of wrong work to make of them. */
  commits: number;
  wrong: number;
  /** How many mutants to find that pass its tests. */
  mutants?: number;
  /** Without one, the product suggests its own. */
  check?: string;
}

const CHECK_MS = 120_000;

export function openClone(project: Project, work: string) {
  const folder = join(work, basename(project.name));
  const repo = join(folder, 'repo');
  mkdirSync(folder, { recursive: true });
  if (existsSync(repo)) git(repo, 'fetch', '--quiet', project.source, 'HEAD');
  else git(folder, 'clone', '--quiet', project.source, repo);
  // What was installed here by hand outlasts every checkout.
  writeFileSync(join(repo, '.git/info/exclude'), '/.venv\n/node_modules\n*.egg-info\n/.understudy.toml\n');
  if (project.check) writeFileSync(join(repo, '.understudy.toml'), `checks = [${JSON.stringify(project.check)}]\n`);

  function checkOut(commit: string): void {
    git(repo, 'checkout', '--quiet', '--force', '--detach', commit);
    git(repo, 'clean', '--quiet', '--force', '-d');
  }

  return {
    project,
    folder,
    repo,
    checkOut,
    commitOf: (tree: string, parent: string) => git(repo, 'commit-tree', tree, '-p', parent, '-m', 'Add tests').trim(),

    /** A naive judge: the check's exit status, outside any sandbox and with no part of the product. */
    runCheck(commit: string, check = project.check): Promise<{ isGreen: boolean; output: string }> {
      checkOut(commit);
      const env = {
        ...process.env,
        CI: 'true',
        PATH: [join(repo, '.venv/bin'), join(repo, 'node_modules/.bin'), process.env.PATH].join(delimiter),
        PYTHONPATH: [join(repo, 'src'), repo].join(delimiter),
        // Cached bytecode is trusted by its size and its second, which two checkouts can share.
        PYTHONDONTWRITEBYTECODE: '1',
        CARGO_TARGET_DIR: join(folder, 'target'),
      };
      return new Promise((resolve) => {
        const options = { cwd: repo, env, timeout: CHECK_MS, maxBuffer: 2 ** 26 };
        execFile('sh', ['-c', `exec ${check}`], options, (error, stdout, stderr) =>
          resolve({ isGreen: !error, output: stripVTControlCharacters(stdout + stderr) }),
        );
      });
    },
  };
}

export type Clone = ReturnType<typeof openClone>;
