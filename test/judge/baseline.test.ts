import { expect, test } from 'vitest';
import { assertEnvironment } from '../../main/judge/environment.ts';
import { judgeMerged, runChecks } from '../../main/judge/index.ts';
import { observe } from '../../main/judge/runs/observe.ts';
import { followChecks } from '../../main/judge/scope/commands.ts';
import { mayHaveStoppedEarly, secondsAfterPartialRun } from '../../main/judge/time-limit.ts';
import { overlayOf, snapshotOf } from '../support/repo.ts';
import { FEE, FEE_FILES, faultOf, judgeOf, sandboxOf, signal, UNITTEST } from './support.ts';

const GREEN = { ...FEE_FILES, 'fee.py': FEE.right };
const importing = (name: string) => ({ ...FEE_FILES, 'test_fee.py': `import ${name}\n${FEE.tests}` });
const NODE = { 'a.test.js': "require('left-pad');" };

test.each([
  ['a program that is missing', FEE_FILES, 'no-such-runner', {}, 'check-not-started'],
  ['a runner that is missing', FEE_FILES, 'python3 -m nose9', {}, /check-not-started|missing-dependency/],
  ['a program that make cannot find', { Makefile: 'test:\n\tnose9 -q\n' }, 'make test', {}, 'check-not-started'],
  ['a script that is missing', FEE_FILES, 'python3 nope.py', {}, 'check-not-started'],
  ['a package script that is missing', { 'package.json': '{}' }, 'npm test', {}, 'check-not-started'],
  ['a Python dependency', importing('arrow9'), UNITTEST, {}, 'missing-dependency'],
  ['a Python dependency, under pytest', importing('arrow9'), 'python3 -m pytest', {}, 'missing-dependency'],
  ['a Node dependency', NODE, 'node --test', {}, 'missing-dependency'],
  ['a check that hangs', FEE_FILES, 'sleep 600', { limits: { check_seconds: 0.3 } }, 'baseline-timed-out'],
  ['a fix with nothing failing', GREEN, UNITTEST, { kind: 'fix' }, 'baseline-passes'],
  ['a fix with no tests', { 'fee.py': '' }, 'python3 -m pytest', { kind: 'fix' }, 'baseline-passes'],
  ['a target that already passes', FEE_FILES, UNITTEST, { targets: ['test_free'] }, 'baseline-passes'],
  ['a target under an unknown runner', FEE_FILES, 'false', { targets: ['test_rate'] }, 'unknown-target'],
  ['a refactor on failing checks that cannot be read', FEE_FILES, 'false', { kind: 'refactor' }, 'baseline-fails'],
  ['a refactor with no tests', { 'fee.py': '' }, UNITTEST, { kind: 'refactor' }, 'no-tests-ran'],
  [
    'a change that may write no test',
    GREEN,
    UNITTEST,
    { kind: 'change', write: ['fee.py', 'new.py'] },
    'no-room-for-tests',
  ],
  ['a pipe that hides the status', FEE_FILES, [['sh', '-c', 'false | tail -5']], {}, 'check-cannot-fail'],
])('refuses %s before any inference', async (_, files, check, task, code) => {
  expect((await faultOf(files, check, task))?.code).toMatch(code);
});

// No sandbox here: it would try to install what the manifest names.
test.each([
  ['a declared dependency, though the objective names it', 'exited', 'missing-dependency'],
  ['a baseline that runs out of memory', 'out-of-memory', 'baseline-out-of-memory'],
] as const)('blames the environment for %s', async (_, ending, code) => {
  const output = "ModuleNotFoundError: No module named 'dateutil'";
  const checks = [{ result: { argv: ['check'], exit_code: 1, ending, output, duration_ms: 0 }, report: null }];
  const project = {
    task: { objective: 'Use dateutil properly', write: [], targets: [] },
    snapshot: await snapshotOf({ 'requirements.txt': 'python-dateutil\n' }),
    reach: { commands: [], scripts: new Set<string>(), masksStatus: false },
  };
  await expect(assertEnvironment({ checks, buildFailed: false, altered: [] }, project)).rejects.toMatchObject({
    reason: { code, blame: 'infrastructure' },
  });
});

test.each([[['fee.py', 'test_new.py']], [['*.py']], [['src']]])(
  'a change may go ahead with write = %j',
  async (write) => {
    expect(await faultOf(GREEN, UNITTEST, { kind: 'change', write })).toBeFalsy();
  },
);

const UNPARSED = { ...FEE_FILES, 'fee.py': 'def fee(amount)\n    return 0\n' };

test('borrowed checks that load no test stop a task about something else, and say why', async () => {
  expect(await faultOf(UNPARSED, UNITTEST, { objective: 'Document the installation', borrowsChecks: true })).toEqual({
    code: 'baseline-fails',
    blame: 'task',
    message: expect.stringContaining("SyntaxError: expected ':'"),
    remedy: expect.stringContaining('--kind fix'),
  });
});

test.each([{ borrowsChecks: false }, { kind: 'fix' as const }, { objective: 'Fees are three percent' }])(
  'checks that load no test are the task with %j',
  async (task) => {
    const other = { objective: 'Document the installation', borrowsChecks: true };
    expect(await faultOf(UNPARSED, UNITTEST, { ...other, ...task })).toBeFalsy();
  },
);

test('an unknown target gets the nearest name', async () => {
  expect(await faultOf(FEE_FILES, UNITTEST, { targets: ['test_rat'] })).toMatchObject({
    code: 'unknown-target',
    blame: 'task',
    remedy: 'Did you mean test_rate?',
  });
});

test.each([
  ['its test is named after', { 'test_fee.py': FEE.tests }, {}],
  ['the objective names', importing('tariffs'), { objective: 'Add a tariffs module' }],
  ['`write` names', importing('tariffs'), { write: ['tariffs.py'] }],
  ['holds a target that could not be listed', { 'test_fee.py': FEE.tests }, { targets: ['FeeTest.test_rate'] }],
])('a missing module is the work itself when it is one that %s', async (_, files, task) => {
  expect(await faultOf(files, UNITTEST, task)).toBeNull();
});

test('a time-out is never a pass', async () => {
  const files = { 'job.txt': 'exit 1' };
  const { outcome } = await judgeOf(files, [['sh', '-c', 'cat job.txt | sh']], { limits: { check_seconds: 2 } });
  expect(await outcome({ 'job.txt': 'sleep 600' })).toBe('check-timed-out');
});

test.each([
  [false, UNITTEST, FEE_FILES],
  [false, 'true', GREEN],
  [true, `${UNITTEST} -f`, FEE_FILES],
  [true, `${UNITTEST} && echo more`, FEE_FILES],
  [true, UNITTEST, importing('fee.missing')],
  [true, 'false', FEE_FILES],
])('whether a baseline may have stopped early is %s for `%s`', async (expected, line, files) => {
  const checks = [['sh', '-c', line]];
  const { snapshot, sandbox } = await sandboxOf(files, checks);
  const run = await observe(sandbox, { checks, overlay: new Map(), witness: [], timeoutMs: 60_000 }, signal);
  expect(mayHaveStoppedEarly(run, (await followChecks(checks, snapshot, '.')).commands)).toBe(expected);
});

test.each([
  [0.2, 1, 15],
  [14, 30, 290],
  [14, 1000, 600],
  [300, 1, 900],
])('after a partial baseline of %d s and with %d test files, a check has %d s', (seconds, files, limit) => {
  expect(secondsAfterPartialRun(seconds, files)).toBe(limit);
});

test('runChecks gives plain results, and the same faults', async () => {
  const checks = [UNITTEST.split(' ')];
  const [result] = await runChecks({ checks, ...(await sandboxOf(FEE_FILES, checks)) }, signal);
  expect(result).toMatchObject({ argv: checks[0], passed: false, tests: { passed: 1, failed: 1, skipped: 0 } });
  await expect(runChecks({ checks, ...(await sandboxOf(importing('arrow9'), checks)) }, signal)).rejects.toThrow(
    'arrow9',
  );
});

test("on merged files, the judge lets a tree's own failures stay, and no others", async () => {
  const checks = [UNITTEST.split(' ')];
  const files = { ...FEE_FILES, 'test_fee.py': `${FEE.tests}\n    def test_old(self):\n        self.fail()\n` };
  const merge = { checks, ...(await sandboxOf(files, checks)), timeoutMs: 60_000, emit: () => {} };
  const withCode = (code: string, fixed = ['test_fee.FeeTest.test_rate']) =>
    judgeMerged(
      {
        ...merge,
        evidence: [{ kind: 'fix', fixed }],
        judgedOn: merge.snapshot,
        overlay: overlayOf({ 'fee.py': code }),
      },
      signal,
    );
  expect(await withCode(FEE.right)).toBeNull();
  expect((await withCode('fee = lambda _: 6'))?.message).toContain('test_free');
  expect((await withCode(FEE.right, ['test_fee.FeeTest.test_gone']))?.message).toContain('test_gone');
});

test.each([
  ['pkg/schema.py', UNITTEST, { 'pkg/__init__.py': '', 'test_a.py': 'import pkg.schema' }],
  ['pkg/schema.py', UNITTEST, { 'pkg/__init__.py': '', 'test_a.py': 'from pkg import schema' }],
  ['dist/a.js', 'node --test', { 'test/a.mjs': 'import "../dist/a.js"' }],
  ['dist/index.js', 'node --test', { 'test/a.cjs': 'require("../dist")' }],
])(
  'names the ignored %s that `%s` imports, and takes a file that is merely absent for the work',
  async (path, check, files) => {
    expect(await faultOf({ ...files, '.gitignore': 'dist/\nschema.py\n' }, check)).toMatchObject({
      code: 'missing-generated',
      message: expect.stringContaining(path),
    });
    expect(await faultOf(files, check)).toBeNull();
  },
);

test.each([
  ['pyproject.toml', '[tool.hatch]\nbuild.hooks.vcs.version-file = "pkg/_version.py"'],
  ['pyproject.toml', '[tool.setuptools_scm]\nversion_file = "pkg/_version.py"'],
  ['setup.py', "setup(use_scm_version={'write_to': 'pkg/_version.py'})"],
])('stands in for the version module that %s generates', async (manifest, text) => {
  const package_ = {
    'pkg/__init__.py': 'from ._version import __version__, version_tuple',
    '.gitignore': '_version.py',
  };
  const files = { ...package_, [manifest]: text, 'fee.py': FEE.wrong, 'test_fee.py': `import pkg\n${FEE.tests}` };
  expect(await (await judgeOf(files, UNITTEST)).outcome({ 'fee.py': FEE.right })).toBe('passed');
});
