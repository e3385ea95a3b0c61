// Turns a tool's name and arguments, as models really write them, into an action.
import { parseJson } from '../../platform/json.ts';
import { type Action, malformed, type Range, type Replacement, type ToolName } from '../action.ts';
import { cleanPath, splitRange } from './path-text.ts';

type Fields = Record<string, unknown>;

/** Each tool's names in other agents, which models have been trained on. Compared without case or punctuation. */
const NAMES: Record<ToolName, string[]> = {
  read_file: ['readfile', 'read', 'viewfile', 'openfile'],
  search: ['search', 'grep', 'searchfiles', 'searchcode'],
  edit_file: ['editfile', 'edit', 'strreplace', 'replaceinfile', 'multiedit'],
  write_file: ['writefile', 'write', 'createfile', 'writetofile'],
  move_file: ['movefile', 'move', 'renamefile'],
  delete_file: ['deletefile', 'delete', 'removefile'],
  finish: ['finish', 'done'],
  give_up: ['giveup'],
};

const ALIASES: Record<string, string[]> = {
  path: ['file_path', 'filePath', 'filename', 'file'],
  pattern: ['query', 'regex'],
  old_text: ['old_string', 'old_str', 'oldText', 'oldString'],
  new_text: ['new_string', 'new_str', 'newText', 'newString'],
  content: ['contents', 'file_text'],
  from: ['source', 'path'],
  to: ['destination'],
  start: ['start_line', 'offset'],
  end: ['end_line'],
};

class BadArgument extends Error {}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A structure, however many times it was encoded as a string. */
function unwrap(value: unknown): unknown {
  return typeof value === 'string' ? unwrap(parseJson(value)) : value;
}

/** Null when the arguments are not a JSON object. */
export function decodeArguments(value: unknown): Fields | null {
  const decoded = unwrap(value === '' ? {} : (value ?? {}));
  return isFields(decoded) ? decoded : null;
}

export function toolNamed(name: string): ToolName | null {
  const plain = name
    .replace(/^(functions?|tools?|default_api)[.:/]/i, '')
    .replace(/[^a-z]/gi, '')
    .toLowerCase();
  return (Object.keys(NAMES) as ToolName[]).find((tool) => NAMES[tool].includes(plain)) ?? null;
}

function field(fields: Fields, name: string): unknown {
  return [name, ...(ALIASES[name] ?? [])].map((key) => fields[key]).find((value) => value != null);
}

function text(fields: Fields, name: string): string {
  const value = field(fields, name);
  if (typeof value !== 'string') throw new BadArgument(`needs ${name}, as a string`);
  return value;
}

function lineNumber(fields: Fields, name: string): number | null {
  const value = field(fields, name) ?? '';
  if (value === '') return null;
  if (typeof value === 'object' || !Number.isInteger(Number(value))) throw new BadArgument(`needs a number as ${name}`);
  return Number(value) > 0 ? Number(value) : null;
}

function rangeOf(fields: Fields): Range | null {
  const [start, end, limit] = ['start', 'end', 'limit'].map((name) => lineNumber(fields, name));
  const from = start ?? 1;
  return start || end || limit ? { from, to: end ?? from + (limit ?? Infinity) - 1 } : null;
}

function replacements(fields: Fields): Replacement[] {
  const list = fields.edits == null ? [fields] : unwrap(fields.edits);
  if (!Array.isArray(list) || list.length === 0 || !list.every(isFields)) {
    throw new BadArgument('needs old_text and new_text');
  }
  return list.map((edit) => ({ oldText: text(edit, 'old_text'), newText: text(edit, 'new_text'), wholeLines: false }));
}

function actionOf(name: ToolName, fields: Fields): Action {
  const path = (key = 'path'): string => cleanPath(text(fields, key));
  switch (name) {
    case 'read_file': {
      const target = splitRange(text(fields, 'path'));
      return { name, path: target.path, range: rangeOf(fields) ?? target.range };
    }
    case 'search':
      return { name, pattern: text(fields, 'pattern'), path: field(fields, 'path') ? path() : null };
    case 'edit_file':
      return { name, path: splitRange(text(fields, 'path')).path, edits: replacements(fields) };
    case 'write_file':
      return { name, path: path(), content: text(fields, 'content') };
    case 'move_file':
      return { name, path: path('from'), to: path('to') };
    case 'delete_file':
      return { name, path: path() };
    case 'finish':
      return { name };
    case 'give_up':
      return { name, reason: typeof fields.reason === 'string' ? fields.reason : '' };
  }
}

export function decodeCall(name: string, args: unknown): Action {
  const tool = toolNamed(name);
  if (!tool) return malformed(`There is no tool "${name.slice(0, 40)}". There are: ${Object.keys(NAMES).join(', ')}.`);
  const fields = decodeArguments(args);
  if (!fields) return malformed(`The arguments of ${tool} are not valid JSON. Escape quotes and line ends.`);
  try {
    return actionOf(tool, fields);
  } catch (error) {
    if (error instanceof BadArgument) return malformed(`${tool} ${error.message}.`);
    throw error;
  }
}
