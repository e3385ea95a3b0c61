import type { Node } from 'web-tree-sitter';
import type { Parsed } from './parse.ts';

function firstError(root: Node): Node | undefined {
  let [found, node]: (Node | undefined)[] = [undefined, root];
  // An error may span the whole file, and hold a closer one.
  for (; node; node = node.children.find((child) => child.hasError || child.isMissing)) {
    if (node.isError || node.isMissing) found = node;
  }
  return found;
}

/** The line of the first syntax error. Null when there is none, or when the grammar may be at fault. */
export function errorLine({ grammar, root, text }: Parsed): number | null {
  if (root.hasError && grammar.lags.test(text)) return null;
  const error = root.hasError ? firstError(root) : grammar.overlooked?.(root, text);
  // What an error begins with has often parsed well.
  const stray = error?.children.find((child) => child.childCount === 0 && !child.isExtra) ?? error;
  return stray ? stray.startPosition.row + 1 : null;
}
