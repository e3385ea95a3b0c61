// A file as its compiler sees it, with comments and layout gone.
import { spanOf } from './grammar.ts';
import type { Parsed } from './parse.ts';
import { countWhile, type Span } from './spans.ts';

/** White space counts within these. */
const VERBATIM = /^(?:(?:template_)?string|\w*string_literal|regex|ERROR)$/;

export interface Token {
  start: number;
  text: string;
}

/** Comments and docstrings. */
export function proseOf({ grammar, root, text }: Parsed): Span[] {
  return grammar.prose(root, text).map(spanOf);
}

/** The prose that no tool obeys. Comments on consecutive lines are judged as one. */
function idleProse(file: Parsed): Span[] {
  const { grammar, text } = file;
  const runs: (Span & { parts: Span[] })[] = [];
  for (const span of proseOf(file)) {
    const last = runs.at(-1);
    const isLine = text.startsWith('//', span.start);
    if (last && isLine && /^.\r?\n?[ \t]*$/s.test(text.slice(last.end - 1, span.start))) {
      last.end = span.end;
      last.parts.push(span);
    } else runs.push({ ...span, parts: [span] });
  }
  return runs.flatMap(({ start, end, parts }) => (grammar.isDirective(text.slice(start, end), text) ? [] : parts));
}

/** The tokens in order, and the bounds of each node, which is how Python's indentation shows. */
export function tokensOf(file: Parsed): Token[] {
  const idle = new Map(idleProse(file).map(({ start, end }) => [start, end]));
  const tokens: Token[] = [];
  const cursor = file.root.walk();
  let reached = 0;
  for (let isMore = cursor.gotoFirstChild(); isMore; ) {
    const [start, end, type] = [cursor.startIndex, cursor.endIndex, cursor.nodeType];
    // Some tokens have no node.
    const between = file.text.slice(reached, start).replace(/[\s\\]+/g, '');
    if (between) tokens.push({ start: reached, text: between });
    reached = Math.max(reached, start);
    const isIdle = (idle.get(start) === end && type !== 'block') || type === 'line_continuation';
    if (!isIdle && !VERBATIM.test(type) && !type.endsWith('comment') && cursor.gotoFirstChild()) {
      tokens.push({ start, text: `(${type}` });
      continue;
    }
    if (!isIdle) tokens.push({ start, text: file.text.slice(start, end).replaceAll('\r\n', '\n') });
    reached = end;
    while (isMore && !cursor.gotoNextSibling()) {
      isMore = cursor.gotoParent();
      tokens.push({ start: reached - 1, text: '' });
    }
  }
  cursor.delete();
  return tokens;
}

/** The tokens that begin within a span. */
export function tokensIn(tokens: Token[], { start, end }: Span): Token[] {
  const firstAt = (offset: number): number => countWhile(tokens, (token) => token.start < offset);
  return tokens.slice(firstAt(start), firstAt(end));
}

/** Equal for code that does the same. */
export function fingerprint(tokens: Token[]): string {
  return tokens
    .map(({ text }) => text)
    .join('\0')
    .replace(/^\0+|(?<!\0)\0+$/g, '');
}
