// As much of the shell's syntax as it takes to tell where a command ends.
import { formatCommand } from '../../../shared/format.ts';
import { linesFrom } from './form.ts';

/** `<<EOF`, with its word in the group. */
export const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*\\?['"]?([A-Za-z_]\w*)['"]?/;
const TOKEN = new RegExp(
  `${HERE_DOCUMENT.source}|\\\\[^]|'[^']*'|"(?:[^"\\\\]|\\\\[^])*"|(?<!\\S)#.*|['"]|(?<=(?:^|[;&|(])[ \\t]{0,40})(?:for|while|until|if|done|fi)(?![^\\s;)])`,
  'gm',
);
/** A stray apostrophe must not swallow the rest of the reply. */
const NEXT_STEP = /^(?:<{7} |`{3}|(?:RUN|READ|GREP) |DONE$)/;
const MAX_OPEN_LINES = 200;

function scanned(statement: string): { isOpen: boolean; documents: string[] } {
  const documents: string[] = [];
  let depth = 0;
  for (const [token, word] of statement.matchAll(TOKEN)) {
    if (token === '"' || token === "'") return { isOpen: true, documents: [] };
    if (word) documents.push(word);
    else if (/^\w/.test(token)) depth += token === 'done' || token === 'fi' ? -1 : 1;
  }
  return { isOpen: depth > 0 || /(?:(?<!\\)\\|&&|\|)$/.test(statement.trimEnd()), documents };
}

/**
 * The end of the command that begins at `start`, past continued lines, open quotes, loops and here-documents. One that
 * never closes ends with its first line, for the shell to refuse. Null for a here-document with no end.
 */
export function endOfCommand(text: string, start: number): number | null {
  const statement: string[] = [];
  let [awaited, taken, isOpen]: [string[], number, boolean] = [[], 0, false];
  for (const { line, end } of linesFrom(text, start)) {
    if (awaited.length > 0) awaited = awaited.slice(Number(line.trim() === awaited[0]));
    else if (isOpen && (NEXT_STEP.test(line) || statement.length === MAX_OPEN_LINES)) break;
    else {
      statement.push(line);
      const now = scanned(statement.join('\n'));
      [awaited, taken, isOpen] = [now.documents.slice(taken), Math.max(taken, now.documents.length), now.isOpen];
    }
    if (awaited.length === 0 && !isOpen) return end;
  }
  return awaited.length > 0 ? null : start + (statement[0]?.length ?? 0);
}

/** A list of arguments as one command. `bash -lc SCRIPT` is its script. */
export function commandOf(argv: string[]): string {
  const [program = '', flags = '', script] = argv;
  if (script && argv.length === 3 && /(?:^|\/)(?:ba|z)?sh$/.test(program) && /^-l?c$/.test(flags)) return script;
  if (argv.length === 1) return program;
  return formatCommand(argv);
}
