import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type Node,
  parseAllDocuments,
  type Range,
  type Scalar,
  visit,
} from 'yaml';
import { badInput, badSyntax, type Source, type SourceFile } from './validate.ts';

type Span = [start: number, end: number];

const REMEDY = `Indent with spaces, and put 'quotes' around text that holds ": ", brackets or braces, or that starts with a symbol.`;

function parse(text: string): Document.Parsed[] {
  return parseAllDocuments(text, { merge: true, logLevel: 'error' });
}

/** A document's one item, or those of its list. */
function itemsOf({ contents }: Document.Parsed): Node[] {
  if (isSeq(contents)) return contents.items;
  return !contents || (isScalar(contents) && contents.source === '') ? [] : [contents];
}

/** From a node's start to the end of its last line, less the comment that `comment` finds there. */
function toLineEnd(text: string, range: Range | null | undefined, comment: RegExp): Span {
  const [start = 0, end = 0] = range ?? [];
  const rest = /.*/y;
  rest.lastIndex = end;
  return [start, end + (rest.exec(text)?.[0].replace(comment, '').trimEnd().length ?? 0)];
}

/** YAML takes a glob that starts with a star for an alias. With no such anchor, it can only be text. */
function starredSpans(text: string, document: Document.Parsed): Span[] {
  const [anchors, spans] = [new Set<string | undefined>(), [] as Span[]];
  visit(document, {
    Value: (_key, { anchor }) => void anchors.add(anchor),
    Alias(key, alias, outer) {
      if (key === 'key' || anchors.has(alias.source)) return;
      const isInline = outer.some((node) => (isSeq(node) || isMap(node)) && node.flow);
      spans.push(toLineEnd(text, alias.range, isInline ? /.*/ : /\s#.*/));
    },
  });
  return spans;
}

function isPlain(node: unknown): node is Scalar {
  return isScalar(node) && node.type === 'PLAIN';
}

/** Where an item's unquoted sentence lies. YAML takes a listed one with a colon for a key and its value. */
function sentenceOf(item: Node, key: string, document: Document.Parsed): Range | null | undefined {
  const rangeOf = (node: unknown): Range | null | undefined =>
    isPlain(node) || (isAlias(node) && !node.resolve(document)) ? node.range : null;
  const isListed = item !== document.contents;
  if (!isMap(item)) return isListed ? rangeOf(item) : null;
  if (item.flow) return null;
  const [first, second] = item.items;
  const isSentence = isListed && !second && isPlain(first?.key) && /\S \S/.test(String(first.key));
  const [start, end] = [rangeOf(first?.key), rangeOf(first?.value)];
  return isSentence && start && end ? [start[0], end[1], end[2]] : rangeOf(item.get(key, true));
}

/** YAML would end a sentence at " #". */
function sentenceSpans(text: string, document: Document.Parsed, key: string): Span[] {
  if (isSeq(document.contents) && document.contents.flow) return [];
  return itemsOf(document).flatMap((item) => {
    const range = sentenceOf(item, key, document);
    if (!range) return [];
    return [toLineEnd(text, range, range[0] === range[1] ? /^\s*#( .*)?$/ : /(\s\s|\t)#( .*)?$/)];
  });
}

/** Adds no line, so that an error names the line as it was written. */
function quoted(text: string, spans: Span[]): string {
  let [result, at] = ['', 0];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (start < at || start === end) continue;
    result += `${text.slice(at, start)}'${text.slice(start, end).replaceAll("'", "''")}'`;
    at = end;
  }
  return result + text.slice(at);
}

/**
 * The items of a YAML or JSON file as their writer meant them, each with its own part of the source. A sentence in a
 * list stands for an item with that as its `key`.
 */
export function readItems(file: SourceFile, key: string): { value: unknown; source: Source }[] {
  const drafts = parse(file.text);
  const spans = drafts.flatMap((draft) => [...sentenceSpans(file.text, draft, key), ...starredSpans(file.text, draft)]);
  const text = quoted(file.text, spans);
  return (text === file.text ? drafts : parse(text)).flatMap((document) => {
    // A warning is of a tag that YAML does not know, and would drop from the text.
    const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
    if (error) {
      const cause = error.message.replace(/ at line \d+[\s\S]*/, '');
      throw badSyntax(file, error.linePos?.[0].line ?? 1, `this is not valid YAML or JSON (${cause})`, REMEDY);
    }
    const whole = plainValue(file, document);
    return itemsOf(document).map((item, index) => {
      const listed = isSeq(document.contents) ? (whole as unknown[])[index] : undefined;
      const [from, end] = item.range ?? [];
      const value = typeof listed === 'string' ? { [key]: listed } : listed === undefined ? whole : listed;
      return { value, source: { ...file, text: text.slice(0, end), from } };
    });
  });
}

function plainValue(file: Source, document: Document.Parsed): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw badInput(file, null, `its aliases cannot be read (${(error as Error).message})`, 'Write their values out.');
  }
}
