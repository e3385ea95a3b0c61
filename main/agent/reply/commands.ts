// The one-line commands that go with blocks.
import { type Action, malformed } from '../action.ts';
import type { Form } from './form.ts';
import { cleanPath, splitRange } from './path-text.ts';

function readCommand(line: string): Action {
  const plain = line.trim().replace(/^(\*\*|`)(.+)\1$/, '$2');
  const [, verb, rest = ''] = /^\W*(GIVE.UP|[A-Z]+):? *(.*)$/s.exec(plain) ?? [];
  switch (verb) {
    case 'READ':
      return { name: 'read_file', ...splitRange(rest) };
    case 'GREP':
      return { name: 'search', pattern: rest.replace(/^(["'`])(.+)\1$/, '$2'), path: null };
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
    const action = readCommand(opening[0]);
    // "DELETE requests are unaffected" is prose.
    const words = action.name === 'delete_file' && !isFile(action.path) ? action.path.split(/,? /) : [];
    return words.length > 1 && !words.map(cleanPath).some(isFile) ? null : { actions: [action], end: after };
  },
};
