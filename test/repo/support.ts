import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createRepos } from '../../main/repo/index.ts';
import type { Change } from '../../shared/candidate.ts';
import { gitRepo, overlayOf, type TestFile, type TestFiles, tempHome } from '../support/repo.ts';

/** Every name, permission bit and byte below a folder. */
export function stateOf(root: string, { withGit = false } = {}, prefix = ''): Record<string, string> {
  const state: Record<string, string> = {};
  for (const name of readdirSync(join(root, prefix))) {
    if (name === '.git' && !withGit) continue;
    const file = join(root, prefix, name);
    const stats = lstatSync(file);
    const bits = (stats.mode & 0o7777).toString(8);
    if (stats.isDirectory())
      Object.assign(state, { [`${prefix}${name}/`]: bits }, stateOf(root, { withGit }, `${prefix}${name}/`));
    else if (stats.isSymbolicLink()) state[prefix + name] = `-> ${readlinkSync(file)}`;
    else state[prefix + name] = `${bits} ${readFileSync(file, 'latin1')}`;
  }
  return state;
}

export function reversed(changes: Change[]): Change[] {
  return changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

export function fault(code: string, message: string | RegExp = '') {
  return (error: { reason?: { code: string; message: string } }) =>
    error.reason?.code === code &&
    (typeof message === 'string' ? error.reason.message.includes(message) : message.test(error.reason.message));
}

/** A repository, a home, and the usual steps on them. */
export function workbench(files: TestFiles | string) {
  const home = tempHome();
  const repos = createRepos(home);
  const root = typeof files === 'string' ? files : gitRepo(files);
  const snapshot = (options: { base?: string; includeIgnored?: string[] } = {}) =>
    repos.snapshot(root, { includeIgnored: [], ...options });
  return {
    home,
    repos,
    root,
    snapshot,
    paths: async (options?: Parameters<typeof snapshot>[0]) => [...(await snapshot(options)).files.keys()],
    changes: async (edits: Record<string, TestFile | null>) =>
      (await repos.freeze(await snapshot(), overlayOf(edits))).changes,
    write: (changes: Change[]) => repos.write(root, changes, 'key', () => {}),
  };
}
