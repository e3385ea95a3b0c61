import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { Fault } from '../../shared/fault.ts';
import { nearest } from '../platform/nearest.ts';

/** Where a value came from, for the message when it is wrong. */
export interface Source {
  name: string;
  code: string;
  text?: string;
  /** Where in the text the value starts, if it is one of several. */
  from?: number;
}

export type SourceFile = Source & { text: string };

export function badInput(source: Source, line: number | null, cause: string, remedy: string): Fault {
  const where = line === null ? source.name : `${source.name}, line ${line}`;
  return new Fault(source.code, source.code === 'bad-config' ? 'user' : 'task', `${where}: ${cause}.`, remedy);
}

const HABITS: [RegExp, string][] = [
  [/\u00a0/, 'That line has a no-break space; retype its spaces.'],
  [/^\s*```/, 'Remove the ``` lines around it.'],
  [/\r./, 'Save it with LF or CRLF line endings.'],
  [/".*\\/, "Write a path with forward slashes, or in 'single quotes'."],
  [/[“”]/, 'Use straight "double quotes".'],
];

/** A file that does not parse. What is on the line often says more than the parser does. */
export function badSyntax(source: SourceFile, line: number, cause: string, usualRemedy: string): Fault {
  const text = source.text.split('\n')[line - 1] ?? '';
  return badInput(source, line, cause, HABITS.find(([habit]) => habit.test(text))?.[1] ?? usualRemedy);
}

/** Null when there is no such file. */
export async function readSource(name: string, code: string): Promise<SourceFile | null> {
  try {
    return { name, code, text: new TextDecoder('utf-8', { fatal: true }).decode(await readFile(name)) };
  } catch (error) {
    const { code: cause } = error as NodeJS.ErrnoException;
    if (cause === 'ENOENT') return null;
    if (cause === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
      throw badInput({ name, code }, null, 'it is not UTF-8 text', 'Save it as UTF-8.');
    }
    throw badInput({ name, code }, null, `it cannot be read (${cause})`, 'Name a file that you may read.');
  }
}

/** Finds each key of the path after the one before it, which holds in TOML, YAML and JSON alike. */
function lineOf({ text = '', from }: Source, path: PropertyKey[]): number | null {
  let [at, next] = [from, from ?? 0];
  for (const key of path.filter((part) => typeof part === 'string')) {
    const pattern = new RegExp(`(?<=^[^#\\n]*)(?<![\\w-])${key.replace(/\W/g, '\\$&')}["']?\\s*[:=.\\]]`, 'gm');
    pattern.lastIndex = next;
    const found = pattern.exec(text)?.index;
    if (found !== undefined) [at, next] = [found, found + 1];
  }
  return at === undefined ? null : text.slice(0, at).split('\n').length;
}

const NOUNS: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

/** For an unknown key this is the remedy; otherwise what is wrong with the value. */
function describe(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys': {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      const guess = nearest(issue.keys[0] ?? '', known);
      return guess ? `Did you mean "${guess}"?` : `The keys here are ${known.join(', ')}.`;
    }
    case 'invalid_type':
      if (issue.input === undefined || issue.input === null) return 'is missing';
      return `must be ${NOUNS[issue.expected] ?? issue.expected}${/^(number|boolean)$/.test(issue.expected) ? ', with no quotes' : ''}`;
    case 'invalid_value':
      return `${issue.input === undefined ? 'is missing; it ' : ''}must be one of ${issue.values.join(', ')}`;
    case 'invalid_union':
      return 'must be a command, as one string or as a list of words';
    case 'invalid_key':
      return issue.issues[0]?.message;
    case 'too_small':
      if (issue.origin !== 'number') return 'is empty';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters' : ''}`;
    default:
      return undefined;
  }
}

/** The parsed value, or a `Fault` that names the first wrong key and its line. */
export function validate<T extends z.ZodType>(schema: T, value: unknown, source: Source): z.output<T> {
  const result = schema.safeParse(value, { error: describe });
  if (result.success) return result.data;

  // A misspelt key also makes the right one go missing, so it is the better thing to report.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const unknown = issue.code === 'unrecognized_keys';
  const path = unknown ? [...issue.path, issue.keys[0] ?? ''] : issue.path;
  const key = path.filter((part) => typeof part === 'string').join('.');
  const line = lineOf(source, path);
  if (unknown) throw badInput(source, line, `unknown key "${key}"`, issue.message);
  throw badInput(source, line, `${key || 'it'} ${issue.message}`, 'Correct it and try again.');
}
