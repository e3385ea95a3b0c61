import { Fault } from '../../shared/fault.ts';
import type { Argv } from '../../shared/task.ts';

// Word processors and chat windows curl quotes, so a curled pair quotes as a straight pair does.
const PIECE =
  /(?<space>\s+)|'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\.)*)"|[“„](?<curled>[^“”]*)[“”]|‘(?<curledSingle>[^’]*)’|\\(?<escaped>[^\w.])|(?<plain>.)/gsu;

const SEPARATE = 'Give each command as a check of its own.';

function refuse(line: string, cause: string, remedy: string): never {
  throw new Fault('bad-command', 'task', `The command \`${line}\` ${cause}.`, remedy);
}

function splitWords(line: string): Argv {
  const words: Argv = [];
  let word: string | null = null;
  for (const { groups = {} } of `${line.trim()} `.matchAll(PIECE)) {
    const { space, single, double, curled, curledSingle, escaped, plain = '' } = groups;
    if (space) {
      if (space.includes('\n')) refuse(line, 'has more than one line', SEPARATE);
      if (word !== null) words.push(word);
      word = null;
      continue;
    }
    if (/['"“”„‘’]/.test(plain)) refuse(line, `has an unmatched ${plain}`, 'Close the quote, or remove it.');
    if (/[|&;<>`]/.test(plain)) {
      refuse(line, `uses the shell's "${plain}", but checks run with no shell`, SEPARATE);
    }
    if (word === null && /[–—]/.test(plain))
      refuse(line, `has the dash "${plain}" in an option`, 'Type it as "-" or "--".');
    // Outside quotes, a backslash before a name can only be a Windows path.
    const bare = plain === '\\' ? '/' : plain;
    word =
      (word ?? '') + (single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? curled ?? curledSingle ?? escaped ?? bare);
  }
  return word === null ? words : [...words, word];
}

/** The words of a command as a person typed it. Nothing is expanded. */
export function toArgv(command: string | string[]): Argv {
  const words = typeof command === 'string' ? splitWords(command) : command;
  const [program = ''] = words;
  if (program === '' || program.startsWith('-')) {
    refuse(words.join(' '), 'names no program', 'Write a check as one string, or as a list within the list of checks.');
  }
  return /^\w+=/.test(program) ? ['env', ...words] : words;
}
