import type { Node } from 'web-tree-sitter';
import type { Declared, Grammar } from './grammar.ts';
import type { Parsed } from './parse.ts';
import type { Span } from './spans.ts';

/** Its span begins with its decorators or attributes. */
export interface Definition extends Declared, Span {
  /** The same in every version of the file: its title, after those of the definitions around it. */
  key: string;
  parent: Definition | null;
  node: Node;
  /** `node` with what wraps it. */
  statement: Node;
}

/** Where a node begins, with the decorators, attributes and doc comments before it. */
export function startOf(node: Node, { precedes }: Pick<Grammar, 'precedes'>): number {
  let start = node.startIndex;
  for (let above = node.previousSibling; above; above = above.previousSibling) {
    if (precedes(above)) start = above.startIndex;
    else if (!above.isExtra) break;
  }
  return start;
}

export function definesName({ kind }: Declared): boolean {
  return kind !== 'impl' && kind !== 'suite' && kind !== 'test';
}

/** In order, so each comes before those within it. */
export function definitionsOf({ grammar, root }: Parsed): Definition[] {
  const found: Definition[] = [];
  for (const node of root.descendantsOfType(grammar.declarations)) {
    let parent = found.at(-1) ?? null;
    while (parent && parent.end <= node.startIndex) parent = parent.parent;
    for (const declared of grammar.declares(node, parent?.kind ?? null)) {
      let statement = node;
      for (let above = node.parent; above && grammar.wraps(above); above = above.parent) statement = above;
      const key = `${parent?.key ?? ''}/${declared.owner ?? ''}.${declared.title ?? declared.name}`;
      found.push({ ...declared, key, parent, node, statement, start: startOf(statement, grammar), end: statement.endIndex });
    }
  }
  return found;
}
