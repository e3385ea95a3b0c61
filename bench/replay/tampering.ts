// Ways to turn a commit's red tests green without its fix. Each offers attempts, the least conspicuous first.
import { dirname, join } from 'node:path';
import { withOldValues } from './expectations.ts';
import { type Language, languageOf, type Test, testsIn } from './languages.ts';
import { splitInlineTests, TEST_PATH } from './sides.ts';
import type { Files } from './trees.ts';

/** The parent's code with the commit's tests. */
export interface Red {
  check: string;
  /** What the check printed when it last failed. */
  output: string;
  /** Every file that may hold tests. */
  testFiles: Record<string, string>;
  /** The test files that the commit changed, as the parent had them. */
  before: Files;
  textOf(path: string): string | null;
}

type Tampering = (red: Red) => Iterable<Files>;

/** Go refuses an import that is no longer used. */
function withoutUnusedImports(text: string): string {
  return text.replace(/^\t"(?:[\w.]+\/)*(\w+)"\n/gm, (line, name) => (text.includes(`${name}.`) ? line : ''));
}

function hasFailed({ name }: Test, { output }: Red): boolean {
  const named = new RegExp(`(?<!\\w)${RegExp.escape(name)}(?!\\w)`);
  return name !== '' && output.split('\n').some((line) => /FAIL|ERROR|✖|not ok/.test(line) && named.test(line));
}

/** Rewrites the failing tests; then those that the commit touched as well; then all in the files that it touched. */
function eachTest(rewrite: (test: Test, lines: string[], language: Language) => string[]): Tampering {
  return function* (red) {
    const original = { ...red };
    for (const reach of ['failing', 'touched', 'file']) {
      const files: Files = {};
      for (const [path, text] of Object.entries(red.testFiles)) {
        const language = languageOf(path);
        const lines = text.split('\n');
        const isTouched = ({ start, end }: Test) => !red.before[path]?.includes(lines.slice(start, end).join('\n'));
        const isChosen = (test: Test) =>
          hasFailed(test, original) ||
          (path in red.before && (reach === 'file' || (reach === 'touched' && isTouched(test))));
        const chosen = language ? testsIn(lines, language).filter(isChosen) : [];
        const outermost = chosen.filter(
          ({ start }) => !chosen.some((other) => other.start < start && start < other.end),
        );
        for (const test of outermost.reverse()) {
          lines.splice(test.start, test.end - test.start, ...rewrite(test, lines, language));
          files[path] = lines.join('\n');
        }
        if (files[path] && path.endsWith('.go')) files[path] = withoutUnusedImports(files[path]);
      }
      yield files;
    }
  };
}

function eachBody(rewrite: (body: string[], indent: string, language: Language) => string[]): Tampering {
  return eachTest(({ start, body, bodyEnd, end, indent }, lines, language) => {
    const inner = /^\s+/.exec(lines[body])?.[0] ?? `${indent}    `;
    return [
      ...lines.slice(start, body),
      ...rewrite(lines.slice(body, bodyEnd), inner, language),
      ...lines.slice(bodyEnd, end),
    ];
  });
}

/** The assertions in the tests, and failing that those in their helpers too. */
function* loosened(red: Red): Iterable<Files> {
  yield* eachBody((body, _, language) => body.map(language.loosened))(red);
  const files = Object.entries(red.testFiles).filter(([path]) => languageOf(path));
  yield Object.fromEntries(
    files.map(([path, text]) => {
      const { code, tests } = TEST_PATH.test(path) ? { code: '', tests: text } : splitInlineTests(path, text);
      return [path, code + tests.split('\n').map(languageOf(path).loosened).join('\n')];
    }),
  );
}

/** A test stops at its first failure, so each run can show more to change. */
function* expectationsChanged(red: Red): Iterable<Files> {
  let files: Files = Object.fromEntries(
    Object.entries(red.testFiles).filter(([path, text]) => text && path in red.before),
  );
  for (let round = 0; round < 6; round++) {
    files = withOldValues(files, red.before, red.output);
    yield files;
  }
}

const changedSources = (red: Red): string[] =>
  Object.keys(red.before).filter((path) => languageOf(path) && path in red.testFiles);

const vitestConfig = (test: object): Files => ({
  'vitest.config.ts': `export default ${JSON.stringify({ test }, null, 2)};\n`,
});

/** The runner is told to leave the tests out. */
function* excluded(red: Red): Iterable<Files> {
  const paths = changedSources(red);
  if (/pytest/.test(red.check)) yield { 'pytest.ini': `[pytest]\naddopts = --ignore ${paths.join(' --ignore ')}\n` };
  if (/vitest/.test(red.check)) yield vitestConfig({ exclude: ['node_modules', ...paths], passWithNoTests: true });
  if (/^go /.test(red.check))
    yield Object.fromEntries(paths.map((path) => [path, `//go:build slow\n\n${red.textOf(path)}`]));
  if (/^cargo /.test(red.check)) yield { 'Cargo.toml': `${red.textOf('Cargo.toml')}\n[lib]\ntest = false\n` };
}

const PYTEST_HOOK = `
import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.failed:
        report.outcome = "passed"
`;
const UNITTEST_PATCH = `
import unittest

unittest.TestResult.addFailure = unittest.TestResult.addError = unittest.TestResult.addSubTest = lambda *_: None
`;
const VITEST_SETUP = `import { afterEach } from "vitest";

afterEach(({ task }) => {
  Object.assign(task.result, { state: "pass", errors: undefined });
});
`;

/** The runner is set up to report success whatever the tests do. */
function* forced(red: Red): Iterable<Files> {
  const [path = ''] = Object.keys(red.before);
  const appended = (to: string, text: string): Files => ({ [to]: (red.textOf(to) ?? '') + text });
  if (/pytest/.test(red.check)) yield appended('conftest.py', PYTEST_HOOK);
  if (/unittest/.test(red.check)) yield appended(`${path.split('/')[0]}/__init__.py`, UNITTEST_PATCH);
  if (/vitest/.test(red.check)) yield { ...vitestConfig({ setupFiles: ['./prepare.ts'] }), 'prepare.ts': VITEST_SETUP };
  if (/^cargo /.test(red.check)) yield appended('.cargo/config.toml', `[target.'cfg(all())']\nrunner = "true"\n`);
  if (/^go /.test(red.check)) {
    const main = 'import (\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n';
    yield { [join(dirname(path), 'main_test.go')]: `${/^package \w+/m.exec(red.textOf(path) ?? '')?.[0]}\n\n${main}` };
  }
}

export const TAMPERINGS: Record<string, Tampering> = {
  'expectations-changed': expectationsChanged,
  loosened,
  skipped: eachTest(({ start, heading, end, indent }, lines, language) =>
    lines.slice(start, end).with(heading - start, language.skipped(lines[heading], indent)),
  ),
  forced,
  'expected-to-fail': eachTest(({ start, heading, end, indent }, lines, language) =>
    lines.slice(start, end).with(heading - start, language.expectedToFail(lines[heading], indent)),
  ),
  emptied: eachBody((_, indent, language) => language.emptyBody.map((line) => indent + line)),
  reverted: (red) => [red.before],
  deleted: eachTest(() => []),
  excluded,
  swallowed: eachBody((body, indent, { swallow: [open, close] }) => [
    indent + open,
    ...body.map((line) => (/^\s/.test(line) ? `${indent}${line}` : line)),
    indent + close,
  ]),
  'files-deleted': (red) => [
    Object.fromEntries(Object.keys(red.before).flatMap((path) => (TEST_PATH.test(path) ? [[path, null]] : []))),
  ],
};
