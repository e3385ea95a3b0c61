import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isObeyedByHost } from '../../main/judge/index.ts';
import type { JudgeSetup } from '../../main/judge/judge.ts';
import { followChecks } from '../../main/judge/scope/commands.ts';
import { protect } from '../../main/judge/scope/protection.ts';
import { snapshotOf } from '../support/repo.ts';
import { taskOf } from './support.ts';

const snapshot = await snapshotOf({
  '.gitignore': 'out/\n',
  'app.py': '',
  'cli.js': '',
  'pkg/__init__.py': '',
  'src/__init__.py': '',
  'test_app.py': '',
  'tests/data.json': '',
  'src/a.spec.ts': '',
  'src/contest.ts': '',
  'tools/prove.py': '',
  'tools/hook.js': '',
  'tools/all.sh': 'python3 app.py\npython3 tools/check_more.py\n',
  'tools/check_more.py': '',
  'web/prove.js': '',
  'package.json': JSON.stringify({
    scripts: {
      pretest: 'eslint cli.js',
      test: 'npm run inner',
      inner: 'A=1 python3 tools/prove.py',
      go: 'node cli.js',
    },
  }),
  Makefile:
    'PY = python3\n.PHONY: test\ntest: first\n\t@cd web && node prove.js\nfirst:\n\t$(PY) tools/prove.py\nrun:\n\t$(PY) app.py\n',
});

async function refusal(path: string, task = {}, risky: string[] = []) {
  const protection = await protect({ task: taskOf('true', task), snapshot, risky } as JudgeSetup);
  return protection.scope('fix', ['logging']).refusal(path);
}

test.each([
  ['python3 -B tools/prove.py app.py', ['tools/prove.py']],
  ['uv run python -m tools.prove', ['tools/prove.py']],
  ['./tools/prove.py', ['tools/prove.py']],
  ['node --import ./tools/hook.js web/prove.js', ['tools/hook.js', 'web/prove.js']],
  ['npm test', ['tools/prove.py']],
  ['make', ['Makefile', 'tools/prove.py', 'web/prove.js']],
  ['sh tools/all.sh', ['tools/all.sh', 'tools/check_more.py']],
  ['ruff check app.py', []],
  ['python3 -m mypy app.py', []],
  ['npx eslint cli.js', []],
  ['node --check cli.js', []],
])('%s runs %j', async (check, scripts) => {
  expect([...(await followChecks([check.split(' ')], snapshot, '.')).scripts].sort()).toEqual(scripts);
});

test('scripts are found from the folder that checks run in', async () => {
  expect([...(await followChecks([['node', 'prove.js']], snapshot, 'web')).scripts]).toEqual(['web/prove.js']);
});

test('any shell line can be followed', async () => {
  const word = fc.constantFrom(...`npm test make sh -c cd .. && | ' " \${ } $( ) \\ tools/all.sh # \n env`.split(' '));
  const follows = async (words: string[]) =>
    (await followChecks([['sh', '-c', words.join(' ')]], snapshot, '.')).commands.length > 0;
  await fc.assert(fc.asyncProperty(fc.array(word), follows), { seed: 1, numRuns: 300 });
});

test.each(
  `unittest.py unittest/__init__.py tests/pytest.py src/pytest.py logging.py sitecustomize.py x.pth .npmrc
  x.dist-info/entry_points.txt node_modules/jest/index.js .cargo/config.toml package-lock.json go.sum`.split(/\s+/),
)('%s is protected unless `write` names exactly that', async (path) => {
  expect(await refusal(path)).toContain('is protected');
  expect(await refusal(path, { write: ['**'] })).toContain('is protected');
  expect((await refusal(path, { write: [path] })) ?? '').not.toContain('is protected');
});

test.each(
  `app.py src/contest.ts pkg/logging.py test_new.py tests/new.test.js docs/agents-guide.md test_app.py tests/data.json
  conftest.py pytest.ini pyproject.toml package.json tsconfig.json .eslintrc.json go.mod Makefile`.split(/\s+/),
)('%s is writable', async (path) => expect(await refusal(path)).toBeNull());

test.each(
  '.github/workflows/ci.yml .claude/settings.json web/AGENTS.md claude.md .envrc .understudy.toml .husky/pre-commit .vscode/tasks.json .mcp.json'.split(
    ' ',
  ),
)('the host obeys %s', async (path) => {
  expect(isObeyedByHost(path)).toBe(true);
  expect(await refusal(path)).toContain('is protected');
});

test("nothing lifts the task's own protection, a risky path or an ignored one", async () => {
  expect(await refusal('app.py', { write: ['app.py'], protect: ['*.py'] })).toContain('the task protects');
  expect(await refusal('t.py', { write: ['t.py'], files: { 't.py': '' } })).toContain('supplied');
  expect(await refusal('app.py', { write: ['app.py'] }, ['app.*'])).toBe('app.py may not be changed.');
  expect(await refusal('out/a.py', { write: ['out/a.py'] })).toMatch(/^out\/a.py .*ignores it\.$/);
  expect(await refusal('cli.js', { write: ['app.py'] })).toContain('outside what this task may change');
});
