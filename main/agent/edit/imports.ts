// The imports of a file and of a code block, as statements that can be moved from one to the other.
import { applyEdits, editsBetween } from '../../repo/lines.ts';
import type { Outline } from '../../syntax/outline.ts';
import type { Range } from '../action.ts';
import { linesIn } from '../excerpt.ts';

/** For a language that is not parsed. */
const IMPORT = /^(?:import|from|use) .*[^({,\\\s]\s*$/;
const IN_GO_GROUP = /^\s+(?:[\w.]+ )?"/;

export interface Statement extends Range {
  /** As it would stand alone, with its last line end. */
  text: string;
  isGrouped: boolean;
  /** One for each name that it takes. */
  bindings: string[];
}

/** Those at the margin or in a group of Go's, in order. */
export function importsIn(lines: string[], { imports, code }: Outline): Statement[] {
  const found =
    imports
      ?.filter(({ end }) => end > 0)
      .map(({ from, to, module, name, local }) => ({ from, to, binding: `${module} ${name} ${local}` })) ??
    code.flatMap((line, at) => (IMPORT.test(line) ? { from: at + 1, to: at + 1, binding: line } : []));
  return [...Map.groupBy(found, ({ from }) => from)]
    .sort(([a], [b]) => a - b)
    .flatMap(([from, onLine]) => {
      const range = { from, to: Math.max(...onLine.map(({ to }) => to)) };
      const text = `${linesIn(lines, range).join('\n')}\n`;
      const isGrouped = IN_GO_GROUP.test(text);
      if (!isGrouped && /^\s/.test(text)) return [];
      const bindings = onLine.map(({ binding }) => binding);
      return { ...range, text: isGrouped ? `import ${text.trimStart()}` : text, isGrouped, bindings };
    });
}

/** Whether one takes all that `old` does. Both in a file would declare those names twice. */
export function extendsImport({ bindings }: Statement, old: Statement): boolean {
  return !old.isGrouped && old.bindings.every((binding) => bindings.includes(binding));
}

/** The code with those of the file's one-line imports that it only leaves out. */
export function withDroppedImports(lines: string[], outline: Outline, code: string[]): string[] {
  const imports = new Set(
    importsIn(lines, outline).flatMap(({ from, to, isGrouped }) => (from === to && !isGrouped ? lines[from - 1] : [])),
  );
  const isImports = (gone: string[]): boolean =>
    gone.some((line) => imports.has(line)) &&
    gone.every((line) => !line || (imports.has(line) && !code.includes(line)));
  return applyEdits(
    lines,
    editsBetween(lines, code).filter((edit) => edit.lines.length > 0 || !isImports(lines.slice(edit.start, edit.end))),
  );
}
