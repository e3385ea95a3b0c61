import { type Report, type Status, type TestResult, unfinished } from './results.ts';

/** Go puts this before the lines of its own. */
const GO_MARK = '\x16';
const GO_STATUS: Record<string, Status> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };
const RUST_STATUS: Record<string, Status> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

function readGo(folder: string, output: string): TestResult[] {
  const marked = output.includes(GO_MARK);
  const tests = new Map<string, TestResult>();
  let current: TestResult | undefined;
  let finished = false;
  for (const line of output.replaceAll(GO_MARK, `\n${GO_MARK}`).split('\n')) {
    const own = marked && !line.startsWith(GO_MARK) ? '' : line.replace(GO_MARK, '').trim();
    const [, verb, name] = /^(?:===|---) (\w+):? +(\S+)/.exec(own) ?? [];
    if (verb && name) {
      const id = folder === '.' ? name : `${folder}/${name}`;
      current = tests.get(id) ?? { id, file: folder, stage: 'test', status: 'failed', message: '' };
      current.status = GO_STATUS[verb] ?? current.status;
      tests.set(id, current);
    } else if (own === 'PASS' || own === 'FAIL') finished = true;
    else if (current && line && !own.startsWith('===') && current.message.length < 8000) {
      const located = folder === '.' ? line : line.replace(/^\s+(?=[\w.-]+\.go:\d+)/, `${folder}/`);
      current.message += `${located}\n`;
    }
  }
  return [...tests.values(), ...(finished ? [] : [unfinished(`package ${folder}`, folder)])];
}

function readRust(suite: string, output: string): TestResult[] {
  const planned = /^running (\d+) tests?$/m.exec(output)?.[1];
  const messages = new Map(
    Array.from(output.matchAll(/^---- (\S+) stdout ----\n(.*?)(?=^---- |^failures:)/gms), (found) => [
      found[1],
      found[2],
    ]),
  );
  const tests = Array.from(
    output.matchAll(/^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/gm),
    ([, name, word = '']): TestResult => ({
      id: `${suite}::${name}`,
      file: null,
      stage: 'test',
      status: RUST_STATUS[word] ?? 'failed',
      message: messages.get(name) ?? '',
    }),
  );
  // A binary with a harness of its own announces nothing, and only its status counts.
  const finished = planned === undefined || /^test result: /m.test(output);
  return finished ? tests : [...tests, unfinished(suite, null)];
}

/** Reads what resources/reporters/test-binary.sh collects: each test binary's output under a heading. */
export function readTextReport(text: string): Report | null {
  const tests = text
    .split('\n\x1e')
    .slice(1)
    .flatMap((section) => {
      const [heading = '', runner, suite = ''] = /^(\w+) (.*)\n?/.exec(section) ?? [];
      return (runner === 'go' ? readGo : readRust)(suite, section.slice(heading.length));
    });
  return text ? { tests, replaced: [], libraries: [] } : null;
}

/** Go starts no binary for a package that has no tests or does not compile; only its output tells of those. */
export function readGoOutput(output: string): Report | null {
  const tests = Array.from(
    output.matchAll(/^FAIL\s+(\S+) \[(?:build|setup) failed\]/gm),
    ([, id = '']): TestResult => ({ id, file: null, stage: 'load', status: 'failed', message: '' }),
  );
  const isEmpty = /^\?\s+\S+\s+\[no test files\]/m.test(output) && !/^(ok|FAIL)\s/m.test(output);
  return tests.length > 0 || isEmpty ? { tests, replaced: [], libraries: [] } : null;
}
