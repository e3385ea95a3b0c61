// The values at which a function branches, as its text shows them.
import type { Node } from 'web-tree-sitter';
import { closest } from '../../syntax/grammar.ts';
import type { Watched } from './recorders/recorder.ts';

const MOST_BOUNDARIES = 8;
const LARGEST_NUMBER = 100_000;
const TESTS = ['comparison_operator', 'binary_expression', 'switch_case', 'case_pattern'];
/** `is None`, `== null`, `not name`, `if (!name)`, `name or`, `name ??` and the like. */
const ALLOWS_NOTHING =
  /\b(?:None|null|undefined)\b|\bif \(?(?:not |!)?\w+(?:[:)]| or| \|\|)|\b\w+ (?:or|\|\||\?\?) [[{('"\d]|\?\./;

function literalsIn(func: Node): Watched['boundaries'] {
  return func.descendantsOfType(['integer', 'float', 'number', 'string']).flatMap((literal) => {
    if (closest(literal, TESTS)?.startPosition.row !== literal.startPosition.row) return [];
    if (literal.type === 'string') return /^(['"])([^'"\\]{1,40})\1$/.exec(literal.text)?.[2] ?? [];
    const number = Number(literal.text.replaceAll('_', '')) * (literal.previousSibling?.type === '-' ? -1 : 1);
    return Math.abs(number) <= LARGEST_NUMBER ? number : [];
  });
}

/** Those that only one version has come first. Nothing is passed only to a function that was written to take it. */
export function boundariesOf(old: Node, now: Node): Watched['boundaries'] {
  const [before, after] = [new Set(literalsIn(old)), new Set(literalsIn(now))];
  const literals = [...before.symmetricDifference(after), ...before.intersection(after)].slice(0, MOST_BOUNDARIES);
  return ALLOWS_NOTHING.test(old.text) ? [...literals, null] : literals;
}
