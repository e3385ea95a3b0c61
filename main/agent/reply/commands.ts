// The one-line commands that go with blocks.
import { type Action, malformed } from '../action.ts';
import type { Form, Spot } from './form.ts';
import { isSourceName } from './headings.ts';
import { cleanPath, MAX_PATH_LENGTH, splitRange } from './path-text.ts';

/** `READ a.py b.py:total`, or `READ a.py:10-20, 60-80`, where the later parts are of the same file. */
function readsOf(rest: string, isFile: Spot['isFile']): Action[] {
  const one = splitRange(rest);
  const words = isFile(one.path) || rest.length > MAX_PATH_LENGTH ? [] : rest.split(/,? (?:and )?|,/).filter(Boolean);
  let file: string | undefined;
  const targets = words.map((word) => {
    const [path = '', part] = cleanPath(word).split(/[:#]/);
    if (!isFile(path) && !isSourceName(path))
      return file && /^[\w.-]+$/.test(path) && rest.includes(',') ? `${file}:${path}` : null;
    file = part === undefined ? undefined : path;
    return word;
  });
  const all = targets.length > 1 && targets.every((target) => target !== null) ? targets.map(splitRange) : [one];
  return all.map((target) => ({ name: 'read_file', ...target }));
}

/** Models write it as they would in a shell too: `GREP -rn "a b" src/`. */
function searchOf(rest: string, isFile: Spot['isFile']): Action {
  const given = rest.replace(/^(?:-[rRnEiH]+ +)+/, '');
  const [, , quoted, place] = /^(["'`])(.+)\1(?: +(?:in +)?([\w./*-]+))?$/.exec(given) ?? [];
  const [, bare, file = ''] = /^(.*?\S) (?:in )?(\S+)$/.exec(given) ?? [];
  const [pattern, path] = quoted
    ? [quoted, place]
    : bare && (isFile(file) || /^[\w.][\w./-]*\/$/.test(file))
      ? [bare, file]
      : [given];
  return {
    name: 'search',
    pattern: /^-\w*i\w* /.test(rest) && given !== rest ? `(?i)${pattern}` : pattern,
    path: path ? cleanPath(path) : null,
  };
}

function readCommand(line: string, isFile: Spot['isFile']): Action | Action[] {
  const plain = line.trim().replace(/^(\*\*|`)(.+)\1$/, '$2');
  const [, verb, rest = ''] = /^\W*(GIVE.UP|[A-Z]+):? *(.*)$/s.exec(plain) ?? [];
  switch (verb) {
    case 'READ':
      return readsOf(rest, isFile);
    case 'GREP':
      return searchOf(rest, isFile);
    case 'DELETE':
      return { name: 'delete_file', path: cleanPath(rest) };
    case 'MOVE': {
      const separator = [' -> ', ' to '].find((word) => rest.includes(word)) ?? ' ';
      const [from, to, ...more] = rest.split(separator).map(cleanPath);
      return from && to && more.length === 0
        ? { name: 'move_file', path: from, to }
        : malformed('Write MOVE old -> new.');
    }
    case 'DONE':
      return { name: 'finish' };
    default:
      // A weak model recites its instructions.
      return rest === 'reason' ? malformed('Do not repeat the instructions.') : { name: 'give_up', reason: rest };
  }
}

export const COMMAND: Form = {
  kind: 'command',
  opens: /^[ \t]*(?:\*\*|`)?(?:(?:READ|GREP|MOVE|DELETE) .+|GIVE[ _]UP\b.*|DONE(?:\*\*|`)?(?:[.!:].*)?[ \t]*)$/m,
  read({ opening, after, isFile }) {
    const actions = [readCommand(opening[0], isFile)].flat();
    const [action] = actions;
    // "DELETE requests are unaffected" is prose.
    const words = action?.name === 'delete_file' && !isFile(action.path) ? action.path.split(/,? /) : [];
    return words.length > 1 && !words.map(cleanPath).some(isFile) ? null : { actions, end: after };
  },
};
