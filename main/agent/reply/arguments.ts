// The ways in which chat templates spell a call's arguments.
import JSON5 from 'json5';
import { parseJson } from '../../platform/json.ts';
import { findFrom, matchAt, skip } from './form.ts';

/** Reads the arguments at `at`. Null when they are broken, or it is unclear where they end. */
export type ReadArguments = (text: string, at: number) => { value: unknown; end: number } | null;

/** Deeper than any call. Without a bound, a reply of opening braces would be scanned once for each. */
const MAX_DEPTH = 12;
/** Arguments that may hold any text, so that only a closing tag shows where they end. */
const FREE_TEXT = /content|text|str|diff|patch|input/i;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/s;

/**
 * Reads from an opening bracket to the one that closes it. `quoted` matches a whole string; `asJson` spells that
 * string, or the punctuation between two, as `parse` takes it.
 */
function bracketed(
  quoted: RegExp,
  asJson: (token: string, isString: boolean) => string,
  parse: (json: string) => unknown,
): ReadArguments {
  const token = new RegExp(`(${quoted.source})|[^]`, 'ys');
  return (text, at) => {
    const start = skip(/\s*/, text, at);
    let [json, depth] = ['', 0];
    token.lastIndex = start;
    for (let found = token.exec(text); found && depth <= MAX_DEPTH; found = token.exec(text)) {
      const [part, isString] = [found[0], found[1] !== undefined];
      json += asJson(part, isString);
      if (!isString) depth += Number('{[('.includes(part)) - Number('}])'.includes(part));
      if (depth > 0) continue;
      const value = json.length > 1 ? parse(json) : undefined;
      return typeof value === 'object' ? { value, end: token.lastIndex } : null;
    }
    return null;
  };
}

function parseLoosely(json: string): unknown {
  try {
    // Left as they are, these two make the library print a warning.
    return JSON5.parse(json.replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`));
  } catch {
    return undefined;
  }
}

/** Models leave line ends and tabs unescaped in a string, where they can mean nothing else. */
function escapeBreaks(string: string): string {
  return string.replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}

export const json: ReadArguments = bracketed(
  JSON_STRING,
  (token, isString) => (isString ? escapeBreaks(token) : token),
  parseJson,
);

/** `{path:<|"|>a.py<|"|>}`: bare keys, and strings that stand unescaped between marks. */
export const gemma: ReadArguments = bracketed(
  new RegExp(`<\\|"\\|>.*?<\\|"\\|>|<escape>.*?<escape>|${JSON_STRING.source}`),
  (token, isString) =>
    isString && token.startsWith('<') ? JSON.stringify(token.replace(/^<.*?>|<(?:\|"\||escape)>$/g, '')) : token,
  parseLoosely,
);

const PYTHON_MARKS: Record<string, string> = { '(': '{', ')': '}', '=': ':' };

/** `(path="a.py", replace_all=True)` */
export const keywords: ReadArguments = bracketed(
  new RegExp(`""".*?"""|'''.*?'''|${JSON_STRING.source}|'[^'\\\\]*(?:\\\\.[^'\\\\]*)*'|True|False`),
  (token, isString) => {
    if (!isString) return PYTHON_MARKS[token] ?? token;
    if (/^[TF]/.test(token)) return token.toLowerCase();
    const inner = /^(?:"""|''')/.test(token) ? token.slice(3, -3) : token.slice(1, -1);
    return `"${escapeBreaks(inner.replace(/\\.|"/gs, (part) => (part === '"' ? '\\"' : part)))}"`;
  },
  parseLoosely,
);

/** All the text up to `closes`, for a tool that takes one text. */
export function upTo(closes: RegExp): ReadArguments {
  return (text, at) => {
    const end = findFrom(closes, text, at)?.index ?? text.length;
    return { value: text.slice(at, end), end };
  };
}

/**
 * Each argument as raw text between tags. `opens` has its name in a group; `closes` ends it, and `after` is what may
 * follow the last. With `ownLines`, the template puts a line end on each side of the text.
 */
export function tagged(opens: RegExp, closes: RegExp, after: RegExp, ownLines = false): ReadArguments {
  const next = `${opens.source}|${after.source}|$`;
  const [opening, ending] = [
    new RegExp(`\\s*${opens.source}`),
    new RegExp(`(${closes.source})(?=\\s*(?:${next}))|${next}`),
  ];
  return (text, start) => {
    const value = new Map<string, string>();
    let at = start;
    for (let tag = matchAt(opening, text, at); tag; tag = matchAt(opening, text, at)) {
      const [name, from] = [tag[1] ?? '', at + tag[0].length];
      const stop = findFrom(ending, text, from);
      const [given, closing] = [text.slice(from, stop?.index), stop?.[1] ?? ''];
      if (value.has(name) || (!closing && FREE_TEXT.test(name))) return null;
      value.set(name, ownLines ? given.replace(/^\n/, '').replace(/\n$/, '') : given);
      at = from + given.length + closing.length;
    }
    return { value: Object.fromEntries(value), end: at };
  };
}
