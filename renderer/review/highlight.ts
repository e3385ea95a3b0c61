// Loaded only when a diff is first shown. It yields offsets, never markup.
import { diffArrays } from 'diff';
import type { Token } from 'prismjs';
import type { Line, Passage } from './diff-lines.ts';
import { grammarOf, tokenize } from './grammars.ts';
import type { Span } from './pieces.ts';

/** Longer lines are data or generated code, and would be slow to read. */
const LONGEST_LINE = 1000;
const coloured = new WeakMap<Passage, Span<string | null>[][]>();

function colour({ path, lines }: Passage): Span<string | null>[][] {
  const grammar = grammarOf(path);
  if (!grammar) return [];
  let spans: Span<string | null>[] = [];
  const byLine = [spans];
  function walk(content: Token['content'], type: string | null): void {
    if (Array.isArray(content)) for (const part of content) walk(part, type);
    else if (typeof content !== 'string') walk(content.content, [content.type, content.alias ?? []].flat().join(' '));
    else {
      for (const [index, text] of content.split('\n').entries()) {
        if (index > 0) {
          spans = [];
          byLine.push(spans);
        }
        spans.push({ end: (spans.at(-1)?.end ?? 0) + text.length, value: type });
      }
    }
  }
  walk(tokenize(lines.map((line) => (line.length > LONGEST_LINE ? '' : line)).join('\n'), grammar), null);
  return byLine;
}

export function syntaxOf({ passage, indexInPassage }: Line): Span<string | null>[] {
  const byLine = coloured.get(passage) ?? colour(passage);
  coloured.set(passage, byLine);
  return byLine[indexInPassage] ?? [];
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+|\s+|./gsu) ?? [];
}

/** The words that differ from the line's twin. None when the two have little in common: marks would be noise. */
export function changesOf(line: Line): Span<boolean>[] {
  const { twin, text, kind } = line;
  if (!twin || Math.max(text.length, twin.text.length) > LONGEST_LINE) return [];
  const [before, after] = kind === 'removed' ? [text, twin.text] : [twin.text, text];
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: 60 }) ?? [];
  const spans: Span<boolean>[] = [];
  let shared = 0;
  for (const { value, added, removed } of parts) {
    const words = value.join('');
    if (!added && !removed) shared += words.trim().length;
    if (kind === 'removed' ? added : removed) continue;
    // A space between two changed words joins them into one mark.
    const joins = words === ' ' && spans.at(-1)?.value === true;
    spans.push({ end: (spans.at(-1)?.end ?? 0) + words.length, value: added || removed || joins });
  }
  return shared >= Math.min(before.trim().length, after.trim().length) / 3 ? spans : [];
}
