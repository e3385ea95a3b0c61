// The plain-text form: SEARCH/REPLACE blocks, and one-line commands for all else.
import { type Action, malformed } from '../action.ts';
import { cleanPath, splitRange } from './path-text.ts';

export const BLOCK_START = /^[ \t]*<{5,9} ?SEARCH\b.*$/;
export const COMMAND =
  /^[ \t]*(?:\*\*|`)?(?:(?:READ|GREP|MOVE|DELETE) .+|GIVE[ _]UP\b.*|DONE(?:\*\*|`)?(?:[.!:].*)?[ \t]*)$/;
const BLOCK_END = /^[ \t]*>{5,9} ?REPLACE\b.*$/;

/** What some stretch of a reply asks for, and the offset at which that stretch ends. */
export interface Parsed {
  actions: Action[];
  end: number;
}

function editOf(lines: string[], margin: string, path: string | null): Action {
  const dividersLike = (shape: RegExp): number[] =>
    lines.flatMap((line, index) => (line.startsWith(`${margin}=`) && shape.test(line.trim()) ? index : []));
  const exact = dividersLike(/^={7}$/);
  const [divider, ...others] = exact.length > 0 ? exact : dividersLike(/^={5,9}$/);
  // A new file may hold any line. Elsewhere a second divider makes the block ambiguous.
  if (divider === undefined || (others.length > 0 && divider > 0)) {
    return malformed('A block needs exactly one ======= line, between the old lines and the new.');
  }
  const textOf = (part: string[]): string =>
    part.map((line) => `${line.startsWith(margin) ? line.slice(margin.length) : line}\n`).join('');
  const edit = {
    oldText: textOf(lines.slice(0, divider)),
    newText: textOf(lines.slice(divider + 1)),
    wholeLines: true,
  };
  return { name: 'edit_file', path, edits: [edit] };
}

/** Reads the block whose first line, `opening`, is at `start`. */
export function readBlock(text: string, start: number, opening: string, path: string | null): Parsed {
  const margin = opening.slice(0, opening.indexOf('<'));
  const bodyStart = start + opening.length + 1;
  const marker = new RegExp(`(${BLOCK_END.source})|${BLOCK_START.source}`, 'gm');
  marker.lastIndex = bodyStart;
  const found = marker.exec(text);
  if (!found?.[1]) {
    return { actions: [malformed('A block must end with >>>>>>> REPLACE.')], end: found?.index ?? text.length };
  }
  const lines = text.slice(bodyStart, found.index).split('\n').slice(0, -1);
  return { actions: [editOf(lines, margin, path)], end: marker.lastIndex };
}

export function readCommand(line: string): Action {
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
