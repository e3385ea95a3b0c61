// One pass over a reply's text, so that a tag or marker inside a file's content is never taken for one of ours.
import { type Action, malformed } from '../action.ts';
import { BLOCK_START, COMMAND, type Parsed, readBlock, readCommand } from './blocks.ts';
import { pathInHeading } from './path-text.ts';
import { CALL_TAG, JSON_START, readBareCall, readTaggedCall } from './text-calls.ts';

const THOUGHT_START = /(?<!`)(?:<think(?:ing)?>|\[THINK\])/;
const THOUGHT_END = /(?<!`)(?:<\/think(?:ing)?>|\[\/THINK\])/;
const OPENERS = {
  think: THOUGHT_START,
  unthink: THOUGHT_END,
  block: BLOCK_START,
  command: COMMAND,
  tag: CALL_TAG,
  json: JSON_START,
};
const OPENER = Object.entries(OPENERS)
  .map(([name, pattern]) => `(?<${name}>${pattern.source})`)
  .join('|');
const FENCE = /^[ \t]*(?:`{3,}|~{3,})[\w+#-]*[ \t]*$/gm;
const DISOWNS = /\b(?:not|never|avoid|example|wrong|mistake|would|could|instead of|such as)\b|n['’]t\b/i;
const QUOTED = malformed('A call quoted in prose is not run. To run it, send it alone.');

/** A stretch of a reply that asks for something, with the prose that leads up to it. */
interface Piece {
  form: 'block' | 'command' | 'tag' | 'json';
  lead: string;
  source: string;
  actions: Action[];
}

interface Scanned {
  /** The reply without its thoughts. */
  text: string;
  /** The same, without its broken calls too. */
  wellFormed: string;
  actions: Action[];
}

function lastLine(prose: string): string {
  return (
    prose
      .replace(FENCE, '')
      .trimEnd()
      .split('\n')
      .at(-1)
      ?.replace(/^\s*`{3,}(\w*[: ])?/, '') ?? ''
  );
}

/** Whether prose only mentions the call. The more a call could destroy, the more plainly it must be meant. */
function isQuoted({ form, lead, actions }: Piece, after: string): boolean {
  if (form === 'block') return false;
  const sharesLine = /^[^\n]*[\w`]/.test(after) && !/^`{3}\s*$/.test(after);
  if (form !== 'command' && (sharesLine || /[^`]`$|^`$/.test(lead))) return true;
  if (actions.every(({ name }) => name === 'read_file' || name === 'search' || name === 'finish')) return false;
  const sentence =
    lastLine(lead)
      .split(/[.!?] /)
      .at(-1) ?? '';
  const destroys = actions.some(({ name }) => name === 'delete_file' || name === 'move_file');
  if (!destroys) return form === 'json' && /:$/.test(sentence) && DISOWNS.test(sentence);
  const following = after.replace(FENCE, '').trim();
  return (
    (DISOWNS.test(sentence) && !sentence.endsWith('.')) ||
    DISOWNS.test(following) ||
    (form === 'json' && following !== '')
  );
}

function pathAbove(
  lead: string,
  opening: string,
  previous: Piece | undefined,
  isFile: (path: string) => boolean,
): string | null {
  const heading = opening.replace(/.*SEARCH>?/, '').trim() || lastLine(lead);
  if (heading) return pathInHeading(heading, isFile);
  const [action] = previous?.form === 'block' ? previous.actions : [];
  return action?.name === 'edit_file' ? action.path : null;
}

function split(text: string, isFile: (path: string) => boolean): { pieces: Piece[]; rest: string } {
  const opener = new RegExp(OPENER, 'gm');
  let pieces: Piece[] = [];
  let lead = '';
  let at = 0;
  for (let found = opener.exec(text); found; found = opener.exec(text)) {
    const { index: start, 0: opening, groups = {} } = found;
    lead += text.slice(at, start);
    at = opener.lastIndex;
    if (groups.think) {
      const close = THOUGHT_END.exec(text.slice(at));
      at = close ? at + close.index + close[0].length : text.length;
    } else if (groups.unthink) {
      // The template opened the thought, so all before this was reasoning.
      [pieces, lead] = [[], ''];
    } else {
      const form = (['block', 'command', 'tag'] as const).find((name) => groups[name]) ?? 'json';
      const parsed: Parsed | null = {
        block: () => readBlock(text, start, opening, pathAbove(lead, opening, pieces.at(-1), isFile)),
        command: () => ({ actions: [readCommand(opening)], end: at }),
        tag: () => readTaggedCall(text, start, opening),
        json: () => readBareCall(text, start),
      }[form]();
      at = parsed?.end ?? at;
      const source = text.slice(start, at);
      const unfinished = form === 'command' || parsed?.actions[0]?.name === 'malformed';
      const thoughtEnd = unfinished ? source.search(THOUGHT_END) : -1;
      if (thoughtEnd >= 0) at = start + thoughtEnd;
      else if (!parsed?.actions.length) lead += source;
      else [pieces[pieces.length], lead] = [{ form, lead, source, actions: parsed.actions }, ''];
    }
    opener.lastIndex = at;
  }
  return { pieces, rest: lead + text.slice(at) };
}

export function scanText(reply: string, isFile: (path: string) => boolean): Scanned {
  const { pieces, rest } = split(reply.replaceAll('\r\n', '\n'), isFile);
  const joined = (sourceOf: (piece: Piece) => string): string =>
    (pieces.map((piece) => piece.lead + sourceOf(piece)).join('') + rest).replace(/^\s*\n|^ +(?=\w)/, '').trimEnd();
  const isBroken = ({ form, actions }: Piece): boolean =>
    (form === 'tag' || form === 'json') && actions.some(({ name }) => name === 'malformed');
  return {
    text: joined(({ source }) => source),
    wellFormed: joined((piece) => (isBroken(piece) ? '(broken call)' : piece.source)),
    actions: pieces.flatMap((piece, index) =>
      isQuoted(piece, pieces[index + 1]?.lead ?? rest) ? QUOTED : piece.actions,
    ),
  };
}
