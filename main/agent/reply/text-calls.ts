// Tool calls that a server left in the reply's text, in the dialects of the common chat templates.
import { parseJson } from '../../platform/json.ts';
import { type Action, malformed } from '../action.ts';
import type { Parsed } from './blocks.ts';
import { decodeCall, isFields, toolNamed } from './calls.ts';

export const CALL_TAG = /<tool_call>|<function=|\[TOOL_CALLS\]|\[TOOL_REQUEST\]/;
export const JSON_START = /(?:\[\s{0,20})?\{\s{0,20}"(?:name|tool|function|type|arguments|tool_calls)"\s{0,20}:/;
const CLOSING_TAG = /<\/tool_call>|\[END_TOOL_REQUEST\]/;
/** Deeper than any call. Without a bound, a reply of opening braces would be scanned once for each. */
const MAX_DEPTH = 12;
const BROKEN = malformed('The tool call is not valid JSON. Escape quotes and line ends.');
/** Parameters that may hold any text, so that only a closing tag shows where they end. */
const FREE_TEXT = /content|text|str/i;

function matchAt(pattern: RegExp | string, text: string, at: number, flag: 'y' | 'g' = 'y'): RegExpExecArray | null {
  const placed = new RegExp(pattern, flag);
  placed.lastIndex = at;
  return placed.exec(text);
}

function skip(pattern: RegExp | string, text: string, at: number): number {
  return at + (matchAt(pattern, text, at)?.[0].length ?? 0);
}

/** The JSON object or array at `start`, or null when it is broken. */
function readJson(text: string, start: number): { value: unknown; end: number } | null {
  let [depth, inString] = [0, false];
  for (let at = start; at < text.length && depth <= MAX_DEPTH; at++) {
    const character = text.charAt(at);
    if (character === '"') inString = !inString;
    else if (inString) at += Number(character === '\\');
    else if ('{['.includes(character)) depth++;
    else if ('}]'.includes(character) && --depth === 0) {
      const value = parseJson(text.slice(start, at + 1));
      return value === undefined ? null : { value, end: at + 1 };
    }
  }
  return null;
}

/** No actions for JSON that is not a call, such as a quoted package.json. */
function callsIn(value: unknown): Action[] {
  if (Array.isArray(value)) return value.flatMap(callsIn);
  if (!isFields(value)) return [];
  if (value.tool_calls || isFields(value.function)) return callsIn(value.tool_calls ?? value.function);
  const name = value.name ?? value.tool ?? value.function;
  const args = value.arguments ?? value.parameters ?? value.args ?? value.input;
  if (typeof name !== 'string' || (args === undefined && !toolNamed(name))) return [];
  return [decodeCall(name, args ?? value)];
}

function readXmlCall(text: string, opening: RegExpExecArray): Parsed {
  const args = new Map<string, string>();
  let certain = true;
  let at = opening.index + opening[0].length;
  for (let tag = matchAt(/\s*<parameter=(\w+)>/, text, at); tag; tag = matchAt(/\s*<parameter=(\w+)>/, text, at)) {
    const name = tag[1] ?? '';
    const start = at + tag[0].length;
    const next = /<parameter=\w+>|<\/function>|<\/tool_call>|$/.source;
    const stop = matchAt(`</parameter>(?=\\s*(?:${next}))|${next}`, text, start, 'g');
    const closed = stop?.[0] === '</parameter>';
    const value = text.slice(start, stop?.index);
    if (args.has(name) || (!closed && FREE_TEXT.test(name))) certain = false;
    args.set(name, value.replace(/^\n/, '').replace(/\n$/, ''));
    at = start + value.length + (closed ? stop[0].length : 0);
  }
  if (!certain)
    return { actions: [malformed('It is unclear where the text ends. Close each <parameter>.')], end: text.length };
  return { actions: [decodeCall(opening[1] ?? '', Object.fromEntries(args))], end: skip(/\s*<\/function>/, text, at) };
}

function readCallBody(text: string, at: number): Parsed | null {
  const xml = matchAt(/<function=([\w.-]+)>/, text, at);
  const named = xml ?? matchAt(/([\w.-]+)(?:\[CALL_ID\]\w+)?\[ARGS\]/, text, at);
  const start = skip(/\s*/, text, at + (named?.[0].length ?? 0));
  if (xml && text[start] !== '{') return readXmlCall(text, xml);
  const json = readJson(text, start);
  if (!json) return null;
  const actions = named ? [decodeCall(named[1] ?? '', json.value)] : callsIn(json.value);
  return actions.length > 0 ? { actions, end: skip(/\s*<\/function>/, text, json.end) } : null;
}

/** Reads the call that begins with `tag` at `start`. */
export function readTaggedCall(text: string, start: number, tag: string): Parsed {
  const call = readCallBody(text, tag === '<function=' ? start : skip(/\s*/, text, start + tag.length));
  if (call) return { ...call, end: skip(`\\s*(?:${CLOSING_TAG.source})`, text, call.end) };
  const closing = matchAt(CLOSING_TAG, text, start, 'g');
  return { actions: [BROKEN], end: closing ? closing.index + closing[0].length : text.length };
}

/** Null when the text at `start` is no call. After a broken one, nothing can be told from its content. */
export function readBareCall(text: string, start: number): Parsed | null {
  const json = readJson(text, start);
  if (json) return { actions: callsIn(json.value), end: json.end };
  const name = /"(?:name|tool)"\s*:\s*"([\w.]+)"/.exec(text.slice(start, start + 120))?.[1];
  return name && toolNamed(name) ? { actions: [BROKEN], end: text.length } : null;
}
