import { readGo } from './go-report.ts';
import { type Report, reportOf, type TestResult } from './results.ts';
import { readDoctests, readRust } from './rust-report.ts';

/** `hungAfter` is the limit in seconds at which the binary was stopped, or 0. The tests that were left then run anew. */
type Reader = (suite: string, output: string, hungAfter: number) => TestResult[];

const READERS: Record<string, Reader> = { go: readGo, cargo: readRust, rustdoc: readDoctests };

/** Reads what resources/reporters/test-binary.sh collects: each test binary's output under a heading. */
export function readTextReport(text: string): Report | null {
  const tests = text
    .split('\n\x1e')
    .slice(1)
    .flatMap((section) => {
      const [heading = '', runner = '', hungAfter, suite = ''] =
        /^(go|cargo|rustdoc) (\d+) (.*)\n?/.exec(section) ?? [];
      return READERS[runner]?.(suite, section.slice(heading.length), Number(hungAfter)) ?? [];
    });
  return text ? reportOf(tests) : null;
}
