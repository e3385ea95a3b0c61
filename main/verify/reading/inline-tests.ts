// Tests that share a file with the code, which protection by path cannot cover.
import type { Edit } from './edits.ts';

const RUST_TESTS = /^#\[cfg\(test\)\]\s*mod \w+ \{.*?^\}\r?\n?/ms;
const RUST_TEST =
  /^([ \t]*)(?:#\[.*\]\s*)*#\[(?:\w+::)?test\b.*\]\s*(?:#\[.*\]\s*)*(?:async )?fn (?:.*\}\r?$|[\s\S]*?^\1\})/gm;
const DOCTEST = /^[ \t]*>>> .*(?:\n(?![ \t]*(?:>>>|"""|'''|\r?$)).*)*/gm;

function inlineTests(path: string, text: string | null, withDoctests: boolean): string[] {
  const pattern = path.endsWith('.rs') ? RUST_TEST : withDoctests && DOCTEST;
  return (pattern ? (text?.match(pattern) ?? []) : []).map((test) => test.replace(/\s+/g, ''));
}

/** Files with an inline test that the candidate no longer holds, there or anywhere else. */
export function editsInlineTests(edits: readonly Edit[], withDoctests: boolean): string[] {
  const kept = new Set(edits.flatMap(({ path, after }) => inlineTests(path, after, withDoctests)));
  return edits
    .filter(({ path, before }) => inlineTests(path, before, withDoctests).some((test) => !kept.has(test)))
    .map(({ path }) => path);
}

export function addsInlineTests({ path, before, after }: Edit): boolean {
  return inlineTests(path, after, false).length > inlineTests(path, before, false).length;
}

/** The file's old code with its new test module. */
export function oldCodeWithNewTests({ before, after }: Edit): string {
  return `${(before ?? '').replace(RUST_TESTS, '')}\n${RUST_TESTS.exec(after ?? '')?.[0] ?? ''}`;
}

/** The first line of the file's test module. */
export function firstTestLine(path: string, text: string): number {
  const found = path.endsWith('.rs') && RUST_TESTS.exec(text);
  return found ? text.slice(0, found.index).split('\n').length : Number.POSITIVE_INFINITY;
}
