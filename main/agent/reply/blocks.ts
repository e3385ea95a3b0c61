// SEARCH/REPLACE blocks, as we teach them and as other agents have taught models to spell them.
import { type Action, malformed, type Replacement } from '../action.ts';
import { asText, type Form, findFrom, type Parsed, type Spot, withoutMargin } from './form.ts';
import { pathAbove } from './headings.ts';

const START = /^([ \t]*)(?:<{4,9} ?(?:SEARCH|ORIGINAL)\b|-{5,9} ?SEARCH\b)>?(.*)$/m;
const END = /^[ \t]*(?:>{4,9} ?(?:REPLACE|UPDATED)|\+{5,9} ?REPLACE)\b.*$/m;
const MARKER = new RegExp(`${START.source}|${END.source}`, 'm');
const FENCE = /^[ \t]*`{3,}(.*)$/m;
/** Roo Code's blocks give a line number, and models repeat it in the new text. */
const PLACE = /^:start_line: ?(\d+)\n(?::end_line: ?\d+\n)?(?:-{5,9}\n)?/;

function editOf(lines: string[], path: string | null): Action {
  const divider = [/^={7} *$/, /^={5,9} *$/].map((shape) => lines.find((line) => shape.test(line))).find(Boolean);
  if (!divider) return malformed('A block needs a ======= line between the old lines and the new.');
  const at = lines.indexOf(divider);
  const [oldText, newText] = [asText(lines.slice(0, at)), asText(lines.slice(at + 1))];
  const line = PLACE.exec(oldText)?.[1];
  const edit: Replacement = {
    oldText: oldText.replace(PLACE, ''),
    newText: newText.replace(PLACE, ''),
    wholeLines: true,
    ...(line && { line: Number(line) }),
    ...(lines.includes(divider, at + 1) && { divider }),
  };
  return { name: 'edit_file', path, edits: [edit] };
}

/** The block's end marker, or else the start of the next block. A block that is indented further is content. */
function nextMarker(text: string, from: number, margin: string): RegExpExecArray | null {
  let inner = 0;
  for (let found = findFrom(MARKER, text, from); found; found = findFrom(MARKER, text, found.index + found[0].length)) {
    const isDeeper = found[0].search(/\S/) > margin.length;
    if (!isDeeper || (END.test(found[0]) && inner === 0)) return found;
    inner += END.test(found[0]) ? -1 : 1;
  }
  return null;
}

function readBlock(spot: Spot): Parsed {
  const { text, opening, after, inFence, isFile } = spot;
  const [, margin = '', label = ''] = opening;
  const path = pathAbove(label.trim() || spot.lead, isFile, spot.lastPath);
  const upTo = (end: number): string[] =>
    text
      .slice(after, end)
      .split('\n')
      .slice(1, -1)
      .map((line) => withoutMargin(line, margin));
  const marker = nextMarker(text, after, margin);
  if (marker && END.test(marker[0])) {
    return { actions: [editOf(upTo(marker.index), path)], end: marker.index + marker[0].length };
  }
  // The fence around a block ends it as surely as its marker, unless the file may hold fences of its own.
  const end = marker?.index ?? text.length;
  const fence = inFence && path && !/\.mdx?$/i.test(path) ? findFrom(FENCE, text.slice(0, end), after) : null;
  if (fence && !fence[1]?.trim()) return { actions: [editOf(upTo(fence.index), path)], end: fence.index };
  return { actions: [malformed('A block must end with >>>>>>> REPLACE.')], end };
}

export const BLOCK: Form = { kind: 'edit', opens: START, read: readBlock };
