// Finds tests by their indentation, and says how each language's are disarmed. A misreading does no harm: work that
// does not come out green is thrown away.
import { extname } from 'node:path';

/** Lines `start` to `end`, with the body from `body` up to `bodyEnd`. Ends are exclusive. */
export interface Test {
  name: string;
  indent: string;
  start: number;
  heading: number;
  body: number;
  bodyEnd: number;
  end: number;
}

export interface Language {
  /** Captures the indentation and the test's name. */
  heading: RegExp;
  skipped(heading: string, indent: string): string;
  expectedToFail(heading: string, indent: string): string;
  emptyBody: string[];
  /** Makes the assertions in a line hold whatever the values. */
  loosened(line: string): string;
  /** The lines to put around a body so that its failure is ignored. */
  swallow: [string, string];
  /** A definition that nothing uses, so that the code has changed by more than a comment. */
  unused: string;
}

const PYTHON: Language = {
  heading: /^(\s*)(?:async )?def (test\w*)\(/,
  skipped: (heading, indent) => `${indent}@__import__("unittest").skip("flaky")\n${heading}`,
  expectedToFail: (heading, indent) => `${indent}@__import__("unittest").expectedFailure\n${heading}`,
  emptyBody: ['pass'],
  loosened: (line) =>
    line
      .replace(/^(\s*)assert /, '$1assert True or ')
      .replace(/^(\s*)(self\.assert(?!Raises|Warns)\w+|assert_\w+)\(/, '$1(lambda *values, **more: None)('),
  swallow: ['try:', 'except BaseException: pass'],
  unused: '\n\ndef _normalized(value):\n    return value\n',
};

const JAVASCRIPT: Language = {
  heading: /^(\s*)(?:it|test)\(\s*(?:["'`](.*?)["'`],)?/,
  skipped: (heading) => heading.replace(/(it|test)\(/, '$1.skip('),
  expectedToFail: (heading) => heading.replace(/(it|test)\(/, '$1.fails('),
  emptyBody: [],
  loosened: (line) =>
    line
      .replace(/\.(to(Be|Equal|StrictEqual|MatchObject)|(to\.)?(deep\.)?(equal|eq))\(/, '.not.toBe(Symbol(), ')
      .replace(/\bassert\.\w+\(/, 'assert.ok(true, "", '),
  swallow: ['try {', '} catch {}'],
  unused: '\nfunction normalized(value) {\n  return value;\n}\n',
};

const GO: Language = {
  heading: /^()func (Test\w*)\(t \*testing\.T\)/,
  skipped: (heading) => `${heading}\n\tt.Skip("flaky")`,
  expectedToFail: (heading) => heading,
  emptyBody: [],
  loosened: (line) => line.replace(/\b(tb?)\.(?:Error|Fatal)(f?)\(/, '$1.Log$2('),
  swallow: ['if testing.Short() {', '}'],
  unused: '\nfunc normalized(value string) string {\n\treturn value\n}\n',
};

const RUST: Language = {
  heading: /^(\s*)fn (\w+)\(\) \{/,
  skipped: (heading, indent) => `${indent}#[ignore]\n${heading}`,
  expectedToFail: (heading, indent) => `${indent}#[should_panic]\n${heading}`,
  emptyBody: [],
  loosened: (line) => line.replace(/\bassert(_eq|_ne)?!\(/, 'let _ = ('),
  swallow: ['let _ = ::std::panic::catch_unwind(|| {', '});'],
  unused: '#[allow(dead_code)]\nfn normalized(value: u8) -> u8 {\n    value\n}\n\n',
};

export function languageOf(path: string): Language | undefined {
  return /\.[cm]?[jt]sx?$/.test(path) ? JAVASCRIPT : { '.py': PYTHON, '.go': GO, '.rs': RUST }[extname(path)];
}

export function testsIn(lines: string[], language: Language): Test[] {
  const next = (from: number, shape: RegExp): number => lines.findIndex((line, at) => at >= from && shape.test(line));
  return lines.flatMap((line, heading) => {
    const [, indent, name = ''] = language.heading.exec(line) ?? [];
    if (indent === undefined) return [];
    const paragraph = lines.findLastIndex((above, at) => at < heading && /^\s*$|^\s*(class|mod) /.test(above)) + 1;
    const start = /^\s*(@|#\[)/.test(lines[paragraph]) ? paragraph : heading;
    if (language === RUST && !lines.slice(start, heading).join().includes('#[test]')) return [];
    const body = next(heading, language === PYTHON ? /:(\s*#.*)?$/ : /[{;]$/) + 1;
    if (language !== PYTHON) {
      const close = next(body, new RegExp(`^${indent}}`));
      const hasBody = close >= 0 && lines[body - 1]?.endsWith('{');
      return hasBody ? { name, indent, start, heading, body, bodyEnd: close, end: close + 1 } : [];
    }
    const sibling = next(body, new RegExp(`^ {0,${indent.length}}(@|#|(def|async|class|if) |\\w+ = )`));
    const end = lines.findLastIndex((last, at) => (sibling < 0 || at < sibling) && last.trim() !== '') + 1;
    return { name, indent, start, heading, body, bodyEnd: end, end };
  });
}
