import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inEveryFolder, matcher } from '../../main/platform/globs.ts';
import { createRepos } from '../../main/repo/index.ts';
import { startRig } from '../controller/rig.ts';
import { block, EXAMPLE, FIX } from '../support/example.ts';
import { git, gitRepo, tempHome } from '../support/repo.ts';

test.for([
  ['app/(auth)/**', 'app/(auth)/login/page.tsx', 'app/auth/page.tsx'],
  ['app/(auth)/*.tsx', 'app/(auth)/page.tsx', 'app/(auth)/page.ts'],
  ['**/(.)photo/*', 'app/@modal/(.)photo/page.tsx', 'app/xphoto/page.tsx'],
  ['app/[user-id]/**', 'app/[user-id]/page.tsx', 'app/u/page.tsx'],
  ['app/[[...slug]]/*.[jt]s', 'app/[[...slug]]/a.ts', 'app/[[...slug]]/a.cs'],
  ['*/(a)/*.ts?(x)', 'app/(a)/b.tsx', 'app/a/b.tsx'],
  ['src/(a|b)/*', 'src/b/c', 'src/c/c'],
  ['src/*.{c,[h]}', 'src/a.h', 'src/a.o'],
  ['v[0-9]/*', 'v1/a', 'vx/a'],
  ['v[!0-9]/*', 'vx/a', 'v1/a'],
  ['*.py', 'a.py', 'src/a.py'],
])('%s matches %s and not %s', ([glob, inside, outside]) => {
  expect([inside, outside].map(matcher([glob]))).toEqual([true, false]);
});

test('any real folder can be named in a glob, and then no other is', () => {
  const part = fc.constantFrom(
    ...'a b1 (auth) [id] [...all] [[x]] [a-z] [z-a] c++ $id @x {{y}} ( ) [ ] ^ . , é'.split(' '),
    ' ',
  );
  const folders = fc
    .array(part, { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join(''))
    .filter((name) => !/^\.+$|\+\(/.test(name));
  const namesOnlyItself = (folder, other) => {
    const [path, otherPath] = [folder, other].map((name) => `app/${name}/page.tsx`);
    for (const glob of [`app/${folder}/**`, `**/${folder}/*.tsx`]) {
      expect(matcher([glob])(path)).toBe(true);
      expect([path, otherPath].map(matcher([glob], new Map([[path, 0]])))).toEqual([true, folder === other]);
    }
  };
  return fc.assert(fc.property(folders, fc.oneof(folders, fc.constant('i')), namesOnlyItself), {
    seed: 1,
    numRuns: 2000,
  });
});

test.for(['*.py', 'a.py', '/a.py', 'gen', 'gen/', '/gen', 'src/*.py', 'src/gen/', '**/gen/*.md', '[ab].*'])(
  'as a guard, %s covers what it would in .gitignore',
  (glob) => {
    const paths = ['a.py', 'c.md', 'gen/b.md', 'src/a.py', 'src/gen/b.md', 'src/gen/c.py', 'x/src/a.py'];
    const root = gitRepo(
      { ...Object.fromEntries(paths.map((path) => [path, ''])), '.gitignore': glob },
      { commit: false },
    );
    const ignored = git(root, 'ls-files', '-oi', '--exclude-standard').trim().split('\n');
    expect(paths.filter(matcher([inEveryFolder(glob)]))).toEqual(ignored);
  },
);

test.for(['.', './'])('as a guard, %s covers everything', (glob) => {
  expect(['a.py', 'src/a.py'].map(matcher([inEveryFolder(glob)]))).toEqual([true, true]);
});

test('ignored files are included by a glob with parentheses and brackets', async () => {
  const root = gitRepo({ '.gitignore': '*.gen', 'app/(a)/[id]/x.gen': '', 'app/a/i/x.gen': '' });
  const { files } = await createRepos(tempHome()).snapshot(root, { includeIgnored: ['app/(a)/[id]/*.gen'] });
  expect([...files.keys()]).toEqual(['.gitignore', 'app/(a)/[id]/x.gen']);
});

const ONCE = { limits: { attempts: 1, requests: 1 } };

test.for([
  ['app/(auth)/a.txt', 'protect = ["app/(auth)/**"]', {}, false],
  ['app/(auth)/a.txt', 'risky = ["app/(auth)/**"]', {}, false],
  ['deep/a.txt', 'risky = ["*.txt"]', {}, false],
  ['deep/a.txt', 'protect = ["a.txt"]', {}, false],
  ['deep/a.txt', '', { protect: ['*.txt'] }, false],
  ['deep/a.txt', 'protect = ["/a.txt"]', { protect: ['./*.txt'] }, true],
  ['deep/a.txt', '', { write: ['*.py', '*.txt'] }, false],
  ['app/[id]/a.txt', '', { write: ['*.py', 'app/[id]/**'] }, true],
  ['app/i/a.txt', '', { write: ['*.py', 'app/[id]/**'] }, false],
])('an edit of %s under %j and %j is allowed: %s', async ([path, settings, task, isAllowed]) => {
  const files = { [path]: 'old\n', 'app/[id]/b.txt': '', '.understudy.toml': settings };
  const { run, model } = await startRig([block(path, 'old', 'new') + FIX], { files });
  const { candidate } = await run({ ...task, ...ONCE });
  expect(model.requests).toHaveLength(1);
  expect(candidate?.files.includes(path) ?? false).toBe(isAllowed);
});

test('a task that names a file under a risky glob is handed back', async () => {
  const { run } = await startRig([FIX], { files: { 'deep/a.py': '', '.understudy.toml': 'risky = ["*.py"]' } });
  expect(await run({ write: ['deep'] })).toMatchObject({ lane: 'handoff', reason: { code: 'risky-path' } });
});

test('in a monorepo a task guards every folder of its project, and a retry guards the same', async () => {
  const project = Object.entries({ ...EXAMPLE, 'pyproject.toml': '' }).map(([path, text]) => [`pkg/${path}`, text]);
  const files = { ...Object.fromEntries(project), '.understudy.toml': 'protect = ["*.sql", "/Makefile"]' };
  const { call, submit, repo } = await startRig([FIX], { files });
  await call('pause', { paused: true });
  const { id } = await submit({ protect: ['*.md', './setup.py'] }, { repo: join(repo, 'pkg') });
  await call('cancel', { id });
  for (const job of [{ id }, await call('retry', { id, by: { via: 'script' } })]) {
    const { contract } = await call('job', { id: job.id });
    expect(contract.task.protect).toEqual(['pkg/**/*.md', 'pkg/setup.py', '**/*.sql', '/Makefile']);
  }
});
