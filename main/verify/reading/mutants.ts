import { type Edit, isComment, splitLines } from './edits.ts';

/** One file with one deliberate change. */
export interface Mutant {
  path: string;
  line: number;
  /** What was done, in words. */
  change: string;
  text: string;
}

/** Spaces around the operators keep generics, arrows and signs out. */
const SWAPS = Object.entries({
  ' === ': ' !== ',
  ' !== ': ' === ',
  ' == ': ' != ',
  ' != ': ' == ',
  ' <= ': ' > ',
  ' >= ': ' < ',
  ' < ': ' >= ',
  ' > ': ' <= ',
  ' is not ': ' is ',
  ' is None': ' is not None',
  ' and ': ' or ',
  ' or ': ' and ',
  ' && ': ' || ',
  ' || ': ' && ',
  ' + ': ' - ',
  ' - ': ' + ',
  ' * ': ' + ',
  ' / ': ' * ',
  ' += ': ' -= ',
  ' -= ': ' += ',
  'return True': 'return False',
  'return False': 'return True',
  'return true': 'return false',
  'return false': 'return true',
});

/** Blanks out strings and comments, and keeps every other character where it is. */
function codeOnly(text: string): string {
  const prose =
    /"""[\s\S]*?"""|'''[\s\S]*?'''|\/\*[\s\S]*?\*\/|`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?:#|\/\/ ).*/g;
  return text.replace(prose, (found) => found.replace(/[^\n]/g, '_'));
}

/** At most one mutant for each wanted line. */
export function* mutate(path: string, text: string, isWanted: (line: number) => boolean): Generator<Mutant> {
  const lines = splitLines(text);
  for (const [index, code] of splitLines(codeOnly(text)).entries()) {
    const source = lines[index] ?? '';
    if (!isWanted(index + 1) || isComment(source) || /^\s*(import|from|use|if __name__) /.test(code)) continue;
    const number = /(?<=(?:\breturn|[^=!<>]=) )\d+(?=;?\s*$)/.exec(code);
    const swap = SWAPS.find(([operator]) => code.includes(operator));
    const [from, to] = swap ?? (number ? [number[0], String(Number(number[0]) + 1)] : []);
    if (!from || !to) continue;
    const at = swap ? code.indexOf(from) : (number?.index ?? 0);
    const mutated = source.slice(0, at) + to + source.slice(at + from.length);
    const change = `\`${from.trim()}\` becomes \`${to.trim()}\``;
    yield { path, line: index + 1, change, text: lines.with(index, mutated).join('') };
  }
}

/** The file with one hunk undone, for each hunk that changes more than comments and blank lines. */
export function* revertHunks({ path, before, after, hunks }: Edit): Generator<Mutant> {
  if (before === null || after === null) return;
  const lines = splitLines(after);
  const code = splitLines(codeOnly(after));
  for (const { line, added, removed } of hunks) {
    const isProse =
      added.length > 0 && code.slice(line - 1, line - 1 + added.length).every((text) => /^[\s_]*$/.test(text));
    if (isProse || [...added, ...removed].every((text) => !text.trim() || isComment(text))) continue;
    const text = [...lines.slice(0, line - 1), ...removed, ...lines.slice(line - 1 + added.length)].join('');
    yield { path, line: Math.max(1, Math.min(line, lines.length)), change: 'this change is undone', text };
  }
}
