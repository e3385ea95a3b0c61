// Writes a value as Node's inspect would, but on one line, without private fields, and without running any of its code.
const { createHash } = require('node:crypto');
const { inspect, types } = require('node:util');

const MOST_CHARACTERS = 8000;
const LONGEST_TEXT = 7000;
const MOST_DEPTH = 6;
const MOST_ITEMS = 200;
/** In one value, however deep. */
const MOST_PARTS = 1000;

/** The engine's own messages, which change when a variable is renamed. */
const QUOTES_CODE = /is not (?:a function|(?:async )?iterable|a constructor)|^Cannot (?:read|set|destructure|use 'in')/;

// Tests replace these.
const { getTime } = Date.prototype;
const NativeDate = Date;

const sumOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** A part of a secret would escape its mask, so a text is given whole or not at all. */
function whole(text, write = (short) => inspect(short, { breakLength: Infinity, colors: false })) {
  return text.length <= LONGEST_TEXT ? write(text) : `<string of length ${text.length}, sum ${sumOf(text)}>`;
}

/** Between two items, and with a sum of the rest, so that a difference there still shows. */
function cut(text) {
  if (text.length <= MOST_CHARACTERS) return text;
  let end = 0;
  for (const { 1: quote, index } of text.matchAll(/(['"`])(?:\\.|(?!\1)[^\\])*\1|, /g)) {
    if (index > MOST_CHARACTERS - 20) break;
    if (!quote) end = index + 2;
  }
  return `${text.slice(0, end)}… sum ${sumOf(text.slice(end))}`;
}

/** A property that is data, own or inherited. */
function dataOf(object, key) {
  for (let owner = object; owner && !types.isProxy(owner); owner = Object.getPrototypeOf(owner)) {
    const found = Object.getOwnPropertyDescriptor(owner, key);
    if (found) return found.value;
  }
  return undefined;
}

function nameOf(func) {
  const name = typeof func === 'function' && Object.getOwnPropertyDescriptor(func, 'name')?.value;
  return typeof name === 'string' ? name : '';
}

const classOf = (object) => nameOf(dataOf(Object.getPrototypeOf(object), 'constructor'));
const isGlobal = (object) =>
  !types.isProxy(object) && Object.hasOwn(object, 'parseFloat') && Object.hasOwn(object, 'Math');

function describeError(error) {
  const [name, message] = [dataOf(error, 'name'), dataOf(error, 'message')];
  const type = typeof name === 'string' && name !== 'Error' ? name : classOf(error) || 'Error';
  if (!message || typeof message !== 'string' || (type === 'TypeError' && QUOTES_CODE.test(message))) return type;
  return `${type}: ${whole(message, (short) => short.replace(/\r?\n/g, '\\n'))}`;
}

/** An object whose fields say nothing of it. Null for any other. */
function describeOpaque(object, kind) {
  if (types.isDate(object)) return new NativeDate(getTime.call(object)).toJSON() ?? 'Invalid Date';
  if (types.isRegExp(object)) return RegExp.prototype.toString.call(object);
  if (types.isBoxedPrimitive(object)) return inspect(object, { customInspect: false, depth: 0 });
  if (types.isGeneratorObject(object)) return 'Generator {}';
  const isBytes = types.isAnyArrayBuffer(object) || types.isUint8Array(object);
  if (isBytes) return `${kind} ${whole(Buffer.from(object).toString('latin1'))}`;
  if (kind === 'URL' || kind === 'URLSearchParams') return `${kind} ${whole(String(object))}`;
  return isGlobal(object) ? '[global]' : null;
}

/** `around` holds the objects that it lies within, and `budget.left` counts down the parts of the whole. */
function describe(value, around, budget) {
  if (typeof value === 'function') return `[Function ${nameOf(value) || '(anonymous)'}]`;
  if (typeof value === 'string') return whole(value);
  if (value === null || typeof value !== 'object') return inspect(value, { colors: false });
  if (types.isProxy(value)) return '[Proxy]';
  if (around.includes(value)) return '[Circular]';
  const kind = classOf(value) || 'Object';
  const opaque = describeOpaque(value, kind);
  if (opaque !== null) return opaque;
  if (around.length >= MOST_DEPTH) return `[${kind}]`;

  const within = [...around, value];
  const inner = (item) => describe(item, within, budget);
  const field = (key) => {
    const found = Object.getOwnPropertyDescriptor(value, key);
    if (!found) return '<empty>';
    return 'value' in found ? inner(found.value) : '[Getter]';
  };
  const list = (items, write) => {
    const parts = [];
    while (parts.length < Math.min(items.length, MOST_ITEMS) && budget.left-- > 0) parts.push(write(parts.length));
    return parts.length < items.length ? [...parts, `… ${items.length - parts.length} more`] : parts;
  };
  const enclosed = (open, parts, close) => {
    const label = kind === 'Object' || kind === 'Array' ? '' : `${kind} `;
    return label + (parts.length > 0 ? `${open} ${parts.join(', ')} ${close}` : open + close);
  };

  if (Array.isArray(value) || types.isTypedArray(value)) return enclosed('[', list(value, field), ']');
  if (types.isSet(value)) {
    const members = [...Set.prototype.values.call(value)];
    return enclosed('{', list(members, (index) => inner(members[index])).sort(), '}');
  }
  if (types.isMap(value)) {
    const entries = [...Map.prototype.entries.call(value)];
    const entry = (index) => entries[index].map(inner).join(' => ');
    return enclosed('{', list(entries, entry), '}');
  }
  const isError = types.isNativeError(value) || /Error$/.test(kind);
  // All of plain data is public, unless it is an element of React's.
  const isData = kind === 'Object' && !Object.hasOwn(value, '$$typeof');
  const isShown = (key) => isData || !(isError ? /^_|^(?:name|message|stack)$/ : /^_/).test(key);
  const keys = Object.keys(value).filter(isShown).sort();
  const pair = (key) => `${/^[A-Za-z$_][\w$]*$/.test(key) ? key : whole(key)}: ${field(key)}`;
  const pairs = list(keys, (index) => pair(keys[index]));
  if (isError) return describeError(value) + (pairs.length > 0 ? ` { ${pairs.join(', ')} }` : '');
  return enclosed('{', pairs, '}');
}

/** The values, with commas between them. */
function render(...values) {
  const budget = { left: MOST_PARTS };
  const one = (value) => {
    try {
      return describe(value, [], budget);
    } catch {
      return '[Unreadable]';
    }
  };
  return cut(values.map(one).join(', '));
}

/** An argument left out is the same as one that is undefined. */
function renderArguments(args) {
  return render(...args.slice(0, Math.min(MOST_ITEMS, args.findLastIndex((each) => each !== undefined) + 1)));
}

module.exports = { classOf, cut, isGlobal, render, renderArguments };
