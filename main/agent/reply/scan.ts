// One pass over a reply's text, so that a tag or marker inside a file's content is never taken for one of ours.
import type { Action } from '../action.ts';
import { type Form, findFrom, matchAt } from './form.ts';
import { END_OF_MESSAGE, TEMPLATE_MARK, THOUGHTS } from './thoughts.ts';

/** A stretch of a reply that asks for something, with the prose that leads up to it. */
export interface Piece {
  kind: Form['kind'];
  lead: string;
  source: string;
  actions: Action[];
}

export interface Scanned {
  pieces: Piece[];
  /** The prose after the last piece. */
  rest: string;
}

const anyOf = (patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'm');
const THOUGHT_START = anyOf(THOUGHTS.map(({ opens }) => opens));
const THOUGHT_END = anyOf(THOUGHTS.map(({ closes }) => closes));
const THOUGHT_OVER = anyOf([THOUGHT_END, END_OF_MESSAGE]);

/** Cuts a text into the pieces that these forms read, in their order of precedence, and leaves its thoughts out. */
export function scanner(forms: Form[]): (text: string, isFile: (path: string) => boolean) => Scanned {
  const anything = anyOf([THOUGHT_START, THOUGHT_END, TEMPLATE_MARK, ...forms.map(({ opens }) => opens)]);
  return (whole, isFile) => {
    let [text, pieces, lead, at, inFence]: [string, Piece[], string, number, boolean] = [whole, [], '', 0, false];
    /** What follows a thought or a mark begins a line, whatever stood before it. */
    const dropUpTo = (end: number): void => {
      [text, at] = [text.slice(end), 0];
    };
    for (let found = findFrom(anything, text, at); found; found = findFrom(anything, text, at)) {
      const [start, after] = [found.index, found.index + found[0].length];
      const begins = (pattern: RegExp): RegExpExecArray | null => matchAt(pattern, text, start);
      lead += text.slice(at, start);
      const form = forms.find(({ opens }) => begins(opens));
      const opening = form && begins(form.opens);
      if (!form || !opening) {
        if (begins(THOUGHT_END)) [pieces, lead, inFence] = [[], '', false];
        const close = begins(THOUGHT_START) ? findFrom(THOUGHT_OVER, text, after) : found;
        dropUpTo(close ? close.index + close[0].length : text.length);
        continue;
      }

      const last = pieces.at(-1)?.actions.at(-1);
      const lastPath = last?.name === 'edit_file' ? last.path : null;
      const parsed = form.read({ text, opening, after, lead, inFence, lastPath, isFile });
      if (form.kind === 'code' && !parsed) inFence = !inFence || Boolean(opening[3]?.trim());
      at = Math.max(parsed?.end ?? after, start + 1);
      const source = text.slice(start, at);
      // What has no end of its own may be a draft, in a thought that ends inside it.
      const isOpen = form.kind === 'command' || parsed?.actions[0]?.name === 'malformed' || isUnclosed(form, source);
      const thoughtEnd = isOpen ? source.search(THOUGHT_END) : -1;
      if (thoughtEnd >= 0) at = start + thoughtEnd;
      else if (!parsed?.actions.length) lead += source;
      else [pieces[pieces.length], lead] = [{ kind: form.kind, lead, source, actions: parsed.actions }, ''];
    }
    return { pieces, rest: lead + text.slice(at) };
  };
}

/** A code block whose thought's end stands at the start or end of a line, where no code has it. */
function isUnclosed({ kind }: Form, source: string): boolean {
  return (
    kind === 'code' && new RegExp(`(?:^|\`{3})(?:${THOUGHT_END.source})|<\\|start\\|>assistant<`, 'm').test(source)
  );
}
