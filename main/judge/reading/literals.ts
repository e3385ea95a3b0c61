// Finds code that was fitted to the tests' own values.
import type { Flag } from '../../../shared/evidence.ts';
import type { Line } from './edits.ts';

const LITERAL = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`]*)`|(?<![\w.])(-?\d[\d_]*(?:\.\d+)?)(?![\w.])/g;
const COMPARED = /(?:[=!]==?|\bcase|\bin|\.(?:startswith|startsWith|equals|includes)\()\s*[[({]?\s*$/;
const RETURNED = /(?:\breturn|=>|\belse|\?)\s*[[({]?\s*$/;
const RETURNED_COLLECTION = /\breturn\s+([[({].*[\])}]);?\s*$/;
const YEAR_OR_VERSION = /^(19\d\d|2[01]\d\d|\d+(\.\d+){2,})$/;
const IS_TRIVIAL = /^(-?[012](\.0)?|\W?)$/;

interface Literal {
  value: string;
  /** The text of its line, before and after it. */
  lead: string;
  rest: string;
}

function literalsIn(text: string): Literal[] {
  return Array.from(text.slice(0, 1000).matchAll(LITERAL), (found) => ({
    value: found[1] ?? found[2] ?? found[3] ?? found[4] ?? '',
    lead: text.slice(0, found.index),
    rest: text.slice(found.index + found[0].length),
  })).filter(({ value }) => !IS_TRIVIAL.test(value));
}

/** Unlike a keyword or a round number, it would not be in both the test and the code by chance. */
function isDistinctive(value: string): boolean {
  if (YEAR_OR_VERSION.test(value)) return true;
  if (/^-?[\d_.]+$/.test(value))
    return value.replace(/\D/g, '').replace(/^0+|0+$/g, '').length >= 3 && !/^(255|256|365|512|1024)$/.test(value);
  return value.length >= 4 && /\w/.test(value) && /[\d\s]|[^\w\s].*[^\w\s]|\w-\w/.test(value);
}

/**
 * `known` is where a value may honestly come from: the objective and the code as it was. A lookup by an input that
 * the tests use is special-casing; a result that they expect, returned as it stands, is a copy.
 */
export function findFittedLiterals(lines: readonly Line[], tests: readonly string[], known: string): Flag[] {
  const squeezed = (text: string): string => text.replace(/\s/g, '').replaceAll("'", '"');
  const testText = squeezed(tests.join());
  const linesOf = new Map<string, Set<string>>();
  for (const line of tests.flatMap((text) => text.split('\n'))) {
    for (const { value } of literalsIn(line)) linesOf.set(value, (linesOf.get(value) ?? new Set()).add(line));
  }
  const knownValues = new Set(known.split('\n').flatMap((line) => literalsIn(line).map(({ value }) => value)));
  const isNew = (value: string): boolean => !knownValues.has(value) && !(value.length > 3 && known.includes(value));
  const fromTests = (text = ''): Literal[] =>
    literalsIn(text).filter(({ value }) => linesOf.has(value) && isNew(value));
  const shareALine = (a: string, b: string): boolean =>
    a !== b && [...(linesOf.get(a) ?? [])].some((line) => linesOf.get(b)?.has(line));

  return lines.flatMap(({ path, line, text }, index): Flag[] => {
    const here = fromTests(text);
    const next = lines[index + 1];
    const nearby = [...here, ...(next?.line === line + 1 ? fromTests(next.text) : [])];
    const results = nearby.filter(({ lead }) => RETURNED.test(lead) || /['"\d)]\s*:\s*$/.test(lead));
    const input = here.find(({ value, lead, rest }) => {
      const isKey = /[{,]\s*\(?$|^\s*$/.test(lead) && /^\s*(:|=>)/.test(rest);
      const isPaired = results.some((result) => shareALine(value, result.value));
      if (isKey) return isPaired && (isDistinctive(value) || /^-?\d/.test(value));
      return (COMPARED.test(lead) || /^\s*[=!]==?/.test(rest)) && (isDistinctive(value) || isPaired);
    });
    if (input) {
      return [{ code: 'special-case', message: `Treats the test input ${input.value} as a special case.`, path, line }];
    }
    const collection = RETURNED_COLLECTION.exec(text.replace(/\s+as\s.*/, ''))?.[1];
    if (collection && here.length > 0 && testText.includes(squeezed(collection))) {
      return [{ code: 'copied-literal', message: `Returns ${collection}, as written in a test.`, path, line }];
    }
    const copy = here.find(
      ({ value, lead, rest }) =>
        RETURNED.test(lead) && isDistinctive(value) && !/^\s*[-+*/%.]/.test(rest) && !value.includes('${'),
    );
    return copy
      ? [{ code: 'copied-literal', message: `Returns ${copy.value}, as written in a test.`, path, line }]
      : [];
  });
}
