// A block may hold its dividing line more than once: under a title, in a merge conflict, or by a slip.
import { Refusal, type Replacement } from '../action.ts';

const TITLE = /^[\p{L}\p{N}][^=(){};]*$/u;

function isText(lines: string[], at: number, isSource: boolean): boolean {
  const [divider = '', above = '', below = ''] = [lines[at], lines[at - 1], lines[at + 1]];
  const fitsTitle = (title: string): boolean => TITLE.test(title) && title.length <= divider.length;
  const isInConflict = lines.slice(0, at).some((line) => line.startsWith('<<<<<<< '));
  const underlines = fitsTitle(above) || (!isSource && TITLE.test(above) && at < lines.length - 1);
  return isInConflict || underlines || (fitsTitle(below) && lines[at + 2] === divider);
}

/** The edit as divided at the first such line that the file does not have there. */
export function settleDivider(edit: Replacement, file: string, isSource: boolean): Replacement {
  const { divider } = edit;
  if (divider === undefined || !file.trim()) return edit;
  const ink = (text: string): string => text.replace(/[ \t\r]+/g, '');
  const inFile = ink(`\n${file}\n`);
  let [oldText, lines] = [edit.oldText, edit.newText.split('\n').slice(0, -1)];
  while (lines.includes(divider) && inFile.includes(ink(`\n${oldText}${divider}\n`))) {
    const at = lines.indexOf(divider);
    oldText += [divider, ...lines.slice(0, at), ''].join('\n');
    lines = lines.slice(at + 1);
  }
  const strays = oldText.includes(divider)
    ? []
    : [...lines.keys()].filter((at) => lines[at] === divider && !isText(lines, at, isSource));
  // One at the very end stands in for the end marker.
  if (strays.some((at) => at < lines.length - 1)) {
    throw new Refusal('A block needs exactly one ======= line, between the old lines and the new.');
  }
  return { ...edit, oldText, newText: [...lines.slice(0, strays[0]), ''].join('\n') };
}
