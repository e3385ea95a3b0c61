import { readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { sha256 } from '../../main/platform/hash.ts';
import { gitFault } from '../../main/repo/git.ts';
import { git, gitRepo, overlayOf, tempFolder, writeFiles } from '../support/repo.ts';
import { fault, reversed, stateOf, workbench } from './support.ts';

afterEach(() => void vi.unstubAllEnvs());

/** Snapshots, applies and undoes a change to `path`, and sees that nothing else changed, in git's folder either. */
async function roundTrip(root: string, path: string, others: string[] = []) {
  const all = () => [root, ...others].map((dir) => stateOf(dir, { withGit: true }));
  const before = all();
  const { snapshot, changes, write } = workbench(root);
  const taken = await snapshot();
  expect(await taken.barred(path)).toBeNull();
  expect(await taken.barred(`${path}.new`)).toBeNull();
  const made = await changes({ [path]: 'edited' });
  expect(all()).toEqual(before);
  await write(made);
  expect(stateOf(root)[path]).toMatch(/ edited$/);
  await write(reversed(made));
  expect(all()).toEqual(before);
  return taken;
}

test('a repository with no commits', async () => {
  const root = gitRepo({ a: '1' }, { commit: false });
  expect([...(await roundTrip(root, 'a')).files.keys()]).toEqual(['a']);
  await expect(workbench(root).snapshot({ base: 'HEAD' })).rejects.toSatisfy(fault('bad-base', 'not a commit'));
});

test('finds the root from a subfolder or a link, and names what is no repository', async () => {
  const { root, repos } = workbench({ 'packages/web/a': '' });
  const elsewhere = tempFolder();
  symlinkSync(join(root, 'packages'), join(elsewhere, 'link'));
  expect(await repos.findRoot(join(root, 'packages/web'))).toBe(root);
  expect(await repos.findRoot(join(elsewhere, 'link'))).toBe(root);
  git(elsewhere, 'init', '-q', '--bare', 'bare');
  for (const dir of [elsewhere, join(elsewhere, 'absent'), join(elsewhere, 'bare'), join(root, '.git')]) {
    await expect(repos.findRoot(dir), dir).rejects.toSatisfy(fault('no-repository', dir));
  }
  const foreign = gitFault('/r/sub', "fatal: detected dubious ownership in repository at '/r'\n");
  expect(foreign.reason.remedy).toMatch(/safe\.directory \/r$/);
  vi.stubEnv('PATH', elsewhere);
  await expect(repos.findRoot(root)).rejects.toSatisfy(fault('no-git'));
});

test("is not led astray by the variables of a git hook's environment", async () => {
  const [{ paths }, other] = [workbench({ mine: '' }), gitRepo({ theirs: '' })];
  vi.stubEnv('GIT_DIR', join(other, '.git'));
  vi.stubEnv('GIT_WORK_TREE', other);
  expect(await paths()).toEqual(['mine']);
});

test("obeys the user's global ignore file", async () => {
  const [{ root, paths }, dir] = [workbench({ a: '' }), tempFolder()];
  writeFiles(root, { 'notes.private': '' });
  writeFiles(dir, { config: `[core]\nexcludesFile = ${dir}/ignore\n`, ignore: '*.private\n' });
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(dir, 'config'));
  expect(await paths()).toEqual(['a']);
});

test('a linked worktree', async () => {
  const [main, linked] = [gitRepo({ a: '1' }), tempFolder()];
  git(main, 'worktree', 'add', '-q', linked);
  writeFiles(linked, { b: '' });
  expect([...(await roundTrip(linked, 'a', [main])).files.keys()]).toEqual(['a', 'b']);
});

test('a submodule is there for the checks, and cannot be changed', async () => {
  const root = gitRepo({ a: '1' });
  git(
    root,
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    '-q',
    gitRepo({ 'src/lib': 'committed', '.env': '' }),
    'vendor/sub',
  );
  git(root, 'commit', '-qm', 'Add');
  writeFiles(root, { 'vendor/sub/src/lib': 'dirty' });
  const taken = await roundTrip(root, 'a');
  expect([...taken.files.keys()]).toEqual(['.gitmodules', 'a', 'vendor/sub/.env', 'vendor/sub/src/lib']);
  expect(String(await taken.read('vendor/sub/src/lib'))).toBe('dirty');
  expect(await taken.barred('vendor/sub/src/lib')).toContain('submodule');
  const { snapshot, paths } = workbench(root);
  expect(String(await (await snapshot({ base: 'HEAD' })).read('vendor/sub/src/lib'))).toBe('committed');
  git(root, 'submodule', 'deinit', '-f', 'vendor/sub');
  for (const base of [undefined, 'HEAD']) expect(await paths({ base })).toEqual(['.gitmodules', 'a']);
  expect(await (await snapshot()).barred('vendor/sub/new')).toBe('it is in the submodule vendor/sub');
});

test('an untracked repository inside is left out', async () => {
  const root = gitRepo({ a: '1' });
  renameSync(gitRepo({ b: '' }, { commit: false }), join(root, 'nested'));
  const taken = await roundTrip(root, 'a');
  expect([...taken.files.keys()]).toEqual(['a']);
  expect(await taken.barred('nested/b')).toContain('nested repository');
});

test.each(['--sparse-index', '--no-sparse-index'])('a sparse checkout (%s)', async (flag) => {
  const root = gitRepo({ 'in/a': '1', 'out/deep/b': '1' });
  git(root, 'sparse-checkout', 'set', '--cone', flag, 'in');
  writeFiles(root, { 'in/a': 'staged' });
  git(root, 'add', 'in/a');
  const taken = await roundTrip(root, 'in/a');
  expect([...taken.files.keys()]).toEqual(['in/a']);
  expect(await taken.barred('out/deep/b')).toBe('it is outside the sparse checkout');
});

test('sees edits that git was told to overlook, and reads a split index', async () => {
  const root = gitRepo({ assumed: '1', skipped: '1' });
  git(root, 'update-index', '--split-index', '--assume-unchanged', 'assumed');
  git(root, 'update-index', '--skip-worktree', 'skipped');
  writeFiles(root, { assumed: '2', skipped: '2' });
  expect([...(await roundTrip(root, 'skipped')).files.values()].map(({ hash }) => hash)).toEqual([
    sha256('2'),
    sha256('2'),
  ]);
});

test('a merge in progress', async () => {
  const root = gitRepo({ a: 'base\n', b: '' });
  for (const branch of ['left', 'right']) {
    git(root, 'checkout', '-qb', branch, 'main');
    writeFiles(root, { a: `${branch}\n` });
    git(root, 'commit', '-qam', branch);
  }
  expect(() => git(root, 'merge', 'left')).toThrow();
  const taken = await roundTrip(root, 'b');
  expect([taken.files.size, String(await taken.read('a'))]).toEqual([2, expect.stringContaining('<<<<<<<')]);
});

test('with autocrlf, bytes are as on disk, and a change to a commit lands with CRLF', async () => {
  const { root, repos, snapshot, write } = workbench({ a: 'one\ntwo\n' });
  git(root, 'config', 'core.autocrlf', 'true');
  rmSync(join(root, 'a'));
  git(root, 'checkout', 'a');
  expect(String(await (await roundTrip(root, 'a')).read('a'))).toBe('one\r\ntwo\r\n');
  const { changes } = await repos.freeze(await snapshot({ base: 'main' }), overlayOf({ a: 'one\n2\n' }));
  const now = await snapshot();
  await write((await repos.freeze(now, await repos.merge(changes, now))).changes);
  expect(stateOf(root).a).toMatch(/ one\r\n2\r\n$/);
});

test('runs no hook, filter, diff driver or file monitor', async () => {
  const [root, dir] = [gitRepo({ a: '1', '.gitattributes': '* filter=x diff=x\n' }), tempFolder()];
  const spy = { executable: `#!/bin/sh\ntouch ${dir}/ran\n` };
  writeFiles(dir, { 'hooks/post-index-change': spy, 'hooks/reference-transaction': spy, 'hooks/spy': spy });
  for (const key of [
    'core.fsmonitor',
    'filter.x.clean',
    'filter.x.smudge',
    'diff.external',
    'diff.x.textconv',
    'core.pager',
  ]) {
    git(root, 'config', key, `${dir}/hooks/spy`);
  }
  git(root, 'config', 'core.hooksPath', `${dir}/hooks`);
  writeFiles(root, { a: '2' });
  await roundTrip(root, 'a');
  await workbench(root).snapshot({ base: 'HEAD', includeIgnored: ['**'] });
  expect(readdirSync(dir)).toEqual(['hooks']);
  git(root, 'status');
  expect(readdirSync(dir)).toContain('ran');
});

test('Git LFS: content where it has been fetched, else a pointer that cannot be edited', async () => {
  const pointer = (text: string) =>
    `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256(text)}\nsize ${text.length}\n`;
  const { root, snapshot } = workbench({ fetched: pointer('large'), absent: pointer('other') });
  const id = sha256('large');
  writeFiles(root, { fetched: 'large', [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: 'large' });
  for (const base of [undefined, 'HEAD']) {
    const taken = await snapshot({ base });
    expect([String(await taken.read('fetched')), await taken.barred('absent')]).toEqual([
      'large',
      'it is a Git LFS pointer',
    ]);
  }
});

test('a base is that commit, whatever the working tree holds', async () => {
  const { root, snapshot } = workbench({
    a: '1',
    'd/run': { executable: '' },
    l: { link: 'a' },
    '.gitattributes': 'a export-ignore\n',
  });
  const clean = await snapshot();
  writeFiles(root, { a: '2', b: '' });
  expect((await snapshot({ base: 'main' })).id).toBe(clean.id);
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Next');
  expect((await snapshot({ base: 'main' })).id).toBe((await snapshot()).id);
  expect((await snapshot({ base: 'HEAD~1' })).id).toBe(clean.id);
  for (const base of ['nowhere', '--all', 'HEAD:a'])
    await expect(snapshot({ base }), base).rejects.toSatisfy(fault('bad-base'));
});

test('a partial clone is not made to fetch', async () => {
  const [origin, root] = [gitRepo({ a: 'old' }), tempFolder()];
  writeFiles(origin, { a: 'new' });
  git(origin, 'commit', '-qam', 'Next');
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(root, 'clone', '-q', '--filter=blob:none', `file://${origin}`, '.');
  const before = stateOf(root, { withGit: true });
  await expect(workbench(root).snapshot({ base: 'HEAD~1' })).rejects.toSatisfy(fault('partial-clone'));
  expect(stateOf(root, { withGit: true })).toEqual(before);
});

test.each(['with space/é ñ.txt', '日本語', 'new\nline', '-dash', '*', 'a"b\\c', 'e\u0301'])(
  'the name %j',
  async (path) => {
    const root = gitRepo({ [path]: Buffer.from([0, 255]) });
    expect((await workbench(root).snapshot({ base: 'HEAD' })).id).toBe((await roundTrip(root, path)).id);
  },
);

test('declines by name a file whose name is not UTF-8', async () => {
  const { root, snapshot } = workbench({});
  writeFileSync(Buffer.from(`${root}/caf\xe9`, 'latin1'), '');
  await expect(snapshot()).rejects.toSatisfy(fault('unreadable-file', 'not UTF-8'));
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Next');
  await expect(snapshot({ base: 'HEAD' })).rejects.toSatisfy(fault('unreadable-file', 'not UTF-8'));
});

test('does not look through a tracked folder that has become a link', async () => {
  const [{ root, paths }, outside] = [workbench({ 'dir/a': '', 'was/file': '', other: '' }), tempFolder()];
  writeFiles(outside, { a: 'private' });
  for (const path of ['dir', 'was', 'other']) rmSync(join(root, path), { recursive: true });
  writeFiles(root, { dir: { link: outside }, was: '', 'other/inner': '' });
  expect(await paths()).toEqual(['dir', 'other/inner', 'was']);
});
