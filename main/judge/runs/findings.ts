// What a linter, a type checker or a compiler found, read from its output and listed compactly.
import { plural } from '../../../shared/format.ts';
import { clip, interleave, listNames } from './wording.ts';

const LIST_CHARACTERS = 6000;
const MESSAGE_CHARACTERS = 240;
const PLACES_IN_A_LINE = 100;

export interface Finding {
  path: string;
  line: number;
  /** With its rule, and with `warning` first if it is no error. */
  message: string;
}

const PATH = String.raw`(?:\./)?(?<path>[^\s:()][^\n:()]{0,300}\.\w{1,8})`;
/** Each takes a whole finding, with its quotation of the code. */
const FORMATS = [
  // Rust and Ruff.
  String.raw`(?<message>\S.*)\n *--> ${PATH}:(?<line>\d+):\d+\n(?<frame>(?:(?!error|warning).+\n)*)`,
  // Biome.
  String.raw`${PATH}:(?<line>\d+):\d+ (?<message>\S+) .*━\n\n {2}\S (?<more>.*)\n(?:(?: .*)?\n)*`,
  // tsc, plain and pretty.
  String.raw`${PATH}[(:](?<line>\d+)[,:]\d+(?:\):| -) (?<message>\w+ TS\d+: .*)\n(?<more>(?: .*\n)*)(?:\n\d+ .*\n(?:(?:[ .].*|\d+ .*)?\n)*)?`,
  // mypy, whose notes belong to the error before them, and compilers of C.
  String.raw`${PATH}:(?<line>\d+)(?::\d+)*: (?<message>(?:error|warning): .*)\n(?<more>(?:\S+ note: .*\n)*)(?: .*\n)*`,
  // flake8, pylint, Go, and Ruff when it is concise or old.
  String.raw`(?:vet: )?${PATH}:(?<line>\d+):\d+: (?!note: )(?<message>.*)\n(?<more>(?:\t.*\n)*)(?: *\d* [|=].*\n)*`,
].map((format) => new RegExp(`^${format}`, 'gm'));
const ESLINT_FILE = /^(\S.*)\n((?: +\d+:\d+ +(?:error|warning) .*\n)+)/gm;
/** Counts by file, and advice that is the same for every project. */
const CHATTER =
  /^(?:Errors {2}Files\n(?: +\d+ .*\n)+| +Checking .*\n|(?:Some errors have|For more information about) .*\n)/gm;
const SYNTAX_ERROR =
  /invalid-syntax|syntax ?error|\bE999\b|\[syntax\]|Parsing error|^parse |\bTS1(00\d|1[0-6]\d)\b|clos(ed|ing) delimiter|^expected .*, found/i;

function findingOf({ path = '', line, message = '', more = '', frame = '' }: Record<string, string>): Finding {
  const label = /^ *\|[ |_-]*\^+[ -]* (\w.*)/m.exec(frame)?.[1];
  const text = [message, label && `(${label})`, more.replace(/^\S+ note: /gm, '')].filter(Boolean).join(' ');
  const short = text
    .replace(/^error(?:\[(.+?)\])?:? /, '$1 ')
    .replace('[*] ', '')
    .replace(/\s+/g, ' ')
    .trim();
  return { path, line: Number(line), message: clip(short, MESSAGE_CHARACTERS) };
}

/** `rest` is the output without them. */
export function readFindings(output: string): { findings: Finding[]; rest: string } {
  const found: Finding[] = [];
  let rest = `${output.replaceAll('\r', '')}\n`.replace(ESLINT_FILE, (_, path: string, lines: string) => {
    for (const [, line = '', message = ''] of lines.matchAll(/^ +(\d+):\d+ +(.*)/gm))
      found.push(findingOf({ path, line, message }));
    return '';
  });
  for (const format of FORMATS) {
    rest = rest.replace(format, (...match) => {
      found.push(findingOf(match.at(-1)));
      return '';
    });
  }
  return { findings: found, rest: rest.replace(CHATTER, '') };
}

export function isWarning({ message }: Finding): boolean {
  return message.startsWith('warning');
}

/** Less than a failing test each. Code that does not parse hides its other findings, and is further off than any. */
export function distanceBy(findings: readonly Finding[]): number {
  if (findings.some(({ message }) => SYNTAX_ERROR.test(message))) return 1000;
  return findings.reduce((sum, finding) => sum + (isWarning(finding) ? 1 : 10), 0) / 1000;
}

function lineFor(same: Finding[], namesPathOnce: boolean): string {
  const places = [...Map.groupBy(same, ({ path }) => path)].flatMap(([path, inFile]) => {
    const lines = [...new Set(inFile.map(({ line }) => line))];
    return namesPathOnce ? `${path}:${lines.join(',')}` : lines.map((line) => `${path}:${line}`);
  });
  return `${places.join(', ')}: ${same[0]?.message}`;
}

/**
 * One line for each message, with all of its places. If they do not fit, every rule is shown before any twice.
 * Beside errors, warnings are only counted.
 */
export function listFindings(findings: readonly Finding[]): string {
  const ordered = findings.toSorted((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
  const errors = ordered.filter((finding) => !isWarning(finding));
  const groups = [...Map.groupBy(errors.length > 0 ? errors : ordered, ({ message }) => message).values()];
  const isLong = groups.map((same) => lineFor(same, false)).join('\n').length > LIST_CHARACTERS / 2;
  const ruleOf = ([first]: Finding[]): unknown => first?.message.replace(/(['"`]).*?\1|\d+\b(?<![A-Z]\d+)|: \w+$/g, '');
  const shown = new Set<Finding>();
  let room = LIST_CHARACTERS;
  for (const same of interleave(Map.groupBy(groups, ruleOf).values())) {
    let some = same.slice(0, PLACES_IN_A_LINE);
    while (some.length > 1 && lineFor(some, isLong).length > room / 2) some = some.slice(0, -1);
    room -= lineFor(some, isLong).length + 1;
    if (room < 0) break;
    for (const finding of some) shown.add(finding);
  }
  const lines = groups.map((same) => same.filter((each) => shown.has(each))).filter((same) => same.length > 0);
  const left = ordered.filter((finding) => !shown.has(finding));
  const files = listNames([...new Set(left.map(({ path }) => path))]);
  const more =
    left.length > 0
      ? [`Left out: ${plural(left.length, left.every(isWarning) ? 'warning' : 'finding')}, in ${files}.`]
      : [];
  return [...lines.map((same) => lineFor(same, isLong)), ...more].join('\n');
}
