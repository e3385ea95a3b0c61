// The difference between two trees, written as a model is taught to write it.
import { structuredPatch } from 'diff';
import { changesBetween, textIn } from './trees.ts';

function block(path: string, oldLines: string[], newLines: string[]): string {
  return [path, '<<<<<<< SEARCH', ...oldLines, '=======', ...newLines, '>>>>>>> REPLACE'].join('\n');
}

/** A model sees no difference between line ends, nor whether the last line has one. */
function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

const joined = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');

/** Each block has a line of context on either side, and more until it is unique when its turn comes. */
function editsOf(path: string, before: string[], after: string[]): string[] {
  const lines = [...before];
  const { hunks } = structuredPatch('', '', joined(before), joined(after), '', '', { context: 1 });
  return hunks.map(({ oldLines: count, newStart, newLines: newCount }) => {
    const at = newStart - 1;
    const around = (length: number, more: number) => lines.slice(Math.max(0, at - more), at + length + more);
    const text = joined(lines);
    const isUnique = (old: string) =>
      old === text || (old.trim() !== '' && text.indexOf(old) === text.lastIndexOf(old));
    let more = 0;
    while (!isUnique(joined(around(count, more)))) more++;
    const oldLines = around(count, more);
    lines.splice(at, count, ...after.slice(at, at + newCount));
    return block(path, oldLines, around(newCount, more));
  });
}

export function replyFor(repo: string, before: string, after: string): string {
  const steps = changesBetween(repo, before, after).flatMap(({ from, to }) => {
    if (to === null) return `DELETE ${from}`;
    const newLines = linesOf(textIn(repo, after, to) ?? '');
    if (from === null) return block(to, [], newLines);
    const edits = editsOf(to, linesOf(textIn(repo, before, from) ?? ''), newLines);
    return from === to ? edits : [`MOVE ${from} -> ${to}`, ...edits];
  });
  return [...steps, 'DONE'].join('\n\n');
}
