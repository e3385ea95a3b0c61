// Turns a tool's name and arguments, as models really write them, into an action.
import { isFields, parseJson } from '../../platform/json.ts';
import { type Action, malformed, type Range, type Replacement, type ToolName } from '../action.ts';
import { editsIn } from './edit-text.ts';
import { cleanPath, splitRange } from './path-text.ts';
import { actionsOfCommand } from './run.ts';
import { commandOf } from './shell-text.ts';

type Fields = Record<string, unknown>;

/** Each tool's names in other agents, which models have been trained on. Compared without case or punctuation. */
const NAMES: Record<ToolName, string[]> = {
  read_file: ['readfile', 'read', 'viewfile', 'openfile', 'view', 'open', 'listdir', 'listdirectory', 'listfiles'],
  search: ['search', 'grep', 'searchfiles', 'searchcode', 'grepsearch', 'searchfilecontent'],
  edit_file: [
    'editfile',
    'edit',
    'strreplace',
    'replace',
    'replaceinfile',
    'searchreplace',
    'multiedit',
    'insert',
    'applydiff',
  ],
  write_file: ['writefile', 'write', 'createfile', 'create', 'writetofile'],
  move_file: ['movefile', 'move', 'renamefile'],
  delete_file: ['deletefile', 'delete', 'removefile'],
  run: [
    'run',
    'bash',
    'sh',
    'shell',
    'terminal',
    'exec',
    'execute',
    'localshell',
    'shellcommand',
    'execcommand',
    'executebash',
    'executecommand',
    'executeshellcommand',
    'runbash',
    'runshell',
    'runcommand',
    'runshellcommand',
    'runterminalcmd',
    'runterminalcommand',
    'runinterminal',
  ],
  finish: ['finish', 'done', 'attemptcompletion'],
  give_up: ['giveup'],
};

const ALIASES: Record<string, string[]> = {
  path: ['file_path', 'filePath', 'filename', 'file'],
  pattern: ['query', 'regex'],
  old_text: ['old_string', 'old_str', 'oldText', 'oldString', 'search'],
  new_text: ['new_string', 'new_str', 'newText', 'newString', 'replace', 'insert_text'],
  content: ['contents', 'file_text'],
  from: ['source', 'path'],
  to: ['destination'],
  start: ['start_line', 'line_start', 'offset'],
  end: ['end_line', 'line_end'],
  replace_all: ['replaceAll'],
  diff: ['patch', 'input', 'content'],
  command: ['cmd', 'commands', 'script', 'code', 'input'],
  workdir: ['cwd', 'directory', 'dir_path', 'working_directory'],
};

/** Tools that are several in one, and name the one that is meant in `command`. */
const EDITORS = ['strreplaceeditor', 'strreplacebasededittool', 'fileeditor'];

class BadArgument extends Error {}

/** A structure, however many times it was encoded as a string. */
function unwrap(value: unknown): unknown {
  return typeof value === 'string' ? unwrap(parseJson(value)) : value;
}

/** Null when the arguments are not a JSON object. */
export function decodeArguments(value: unknown): Fields | null {
  const decoded = unwrap(value === '' ? {} : (value ?? {}));
  return isFields(decoded) ? decoded : null;
}

/** Without a namespace before it, or a template's marks after it. */
function plainName(name: string): string {
  return name
    .replace(/<\|.*/s, '')
    .replace(/^.*[.:/]/s, '')
    .replace(/[^a-z]/gi, '')
    .toLowerCase();
}

export function toolNamed(name: string): ToolName | null {
  return (Object.keys(NAMES) as ToolName[]).find((tool) => NAMES[tool].includes(plainName(name))) ?? null;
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
  const view = unwrap(fields.view_range);
  const given = Array.isArray(view) ? { start: view[0], end: view[1] } : fields;
  const [start, end, limit] = ['start', 'end', 'limit'].map((name) => lineNumber(given, name));
  const from = start ?? 1;
  return start || end || limit ? { from, to: end ?? from + (limit ?? Infinity) - 1 } : null;
}

function replacement(fields: Fields): Replacement {
  const newText = text(fields, 'new_text');
  if (fields.insert_line != null) {
    const line = (lineNumber(fields, 'insert_line') ?? 0) + 1;
    return { oldText: '', newText: newText.replace(/\n?$/, '\n'), wholeLines: true, line };
  }
  // Templates that write arguments between tags leave them all as text.
  const everywhere = /^true$/i.test(JSON.stringify(field(fields, 'replace_all') ?? '').replaceAll('"', ''));
  return { oldText: text(fields, 'old_text'), newText, wholeLines: false, ...(everywhere && { everywhere }) };
}

function replacements(fields: Fields): Replacement[] {
  const list = fields.edits == null ? [fields] : unwrap(fields.edits);
  if (!Array.isArray(list) || list.length === 0 || !list.every(isFields)) {
    throw new BadArgument('needs old_text and new_text');
  }
  return list.map(replacement);
}

function shellCommand(fields: Fields): string {
  const list = unwrap(field(fields, 'command'));
  const words = Array.isArray(list) ? list.map(String) : null;
  const command = !words ? text(fields, 'command') : fields.commands ? words.join('\n') : commandOf(words);
  const folder = field(fields, 'workdir');
  const isElsewhere = typeof folder === 'string' && !/^\.?\/?$/.test(folder) && command.trim();
  return isElsewhere ? `${commandOf(['cd', folder])} && ${command}` : command;
}

function actionOf(name: Exclude<ToolName, 'run'>, fields: Fields): Action {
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

/** Edits that came as one text: to apply_patch, or as an edit's `diff`. */
function writtenEdits(tool: ToolName | null, args: unknown): Action[] {
  const fields = decodeArguments(args) ?? { diff: args };
  const texts = tool === null ? Object.values(fields).flat() : tool === 'edit_file' ? [field(fields, 'diff')] : [];
  const path = field(fields, 'path');
  return texts.flatMap((given) =>
    typeof given === 'string' ? editsIn(given, typeof path === 'string' ? cleanPath(path) : null) : [],
  );
}

export function decodeCall(name: string, args: unknown): Action[] {
  const fields = decodeArguments(args);
  const command = EDITORS.includes(plainName(name)) ? fields?.command : null;
  const tool = toolNamed(typeof command === 'string' ? command : name);
  const takesEdits = tool !== null || /patch|diff/.test(plainName(name));
  const edits = takesEdits ? writtenEdits(tool, args) : [];
  if (edits.length > 0) return edits;
  if (!tool)
    return [malformed(`There is no tool "${name.slice(0, 40)}". There are: ${Object.keys(NAMES).join(', ')}.`)];
  if (!fields) return [malformed(`The arguments of ${tool} are not valid JSON. Escape quotes and line ends.`)];
  try {
    return tool === 'run' ? actionsOfCommand(shellCommand(fields)) : [actionOf(tool, fields)];
  } catch (error) {
    if (error instanceof BadArgument) return [malformed(`${tool} ${error.message}.`)];
    throw error;
  }
}
