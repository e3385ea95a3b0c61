import type { Node, Parser } from 'web-tree-sitter';
import { installedPath } from '../platform/install.ts';
import { newMemo } from '../platform/memo.ts';
import type { Grammar } from './grammar.ts';
import { go } from './languages/go.ts';
import { javascript, tsx, typescript } from './languages/javascript.ts';
import { python } from './languages/python.ts';
import { rust } from './languages/rust.ts';

/** A tree takes some twenty times the room of its text, and WebAssembly never gives memory back. */
const MAX_LENGTH = 2 ** 20;
/** Recovering from many errors can take far longer than parsing. */
const MAX_PARSE_MS = 3000;

/** A syntax tree lies outside the heap: hold it with `using`, and keep none of its nodes. */
export interface Parsed extends Disposable {
  grammar: Grammar;
  text: string;
  root: Node;
}

/** Null for a text that is too large or takes too long. */
export type Parse = (text: string) => Parsed | null;

const once = newMemo();

export function grammarOf(path: string): Grammar | null {
  return [python, javascript, typescript, tsx, go, rust].find(({ extensions }) => extensions.test(path)) ?? null;
}

async function loadParser(name: string): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter');
  const shipped = (file: string): string => installedPath('dist', 'grammars', file);
  await once([], () => Parser.init({ locateFile: shipped }));
  return new Parser().setLanguage(await Language.load(shipped(`tree-sitter-${name}.wasm`)));
}

async function parserOf(grammar: Grammar): Promise<Parse> {
  const parser = await once([grammar.name], () => loadParser(grammar.name));
  return (text) => {
    if (text.length > MAX_LENGTH) return null;
    const deadline = performance.now() + MAX_PARSE_MS;
    const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    // A parser that was stopped would take its next text for the rest of this one.
    if (!tree) parser.reset();
    return tree && { grammar, text, root: tree.rootNode, [Symbol.dispose]: () => tree.delete() };
  };
}

/** Null too for a language that has no grammar. */
export async function parse(path: string, text: string): Promise<Parsed | null> {
  const grammar = grammarOf(path);
  return grammar && (await parserOf(grammar))(text);
}
